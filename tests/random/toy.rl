// A guest for random programs: just enough to branch in each lane, to look at other lanes, and to leave a trace.
dialect toy;

guest architectures [toy = 1] wave 32 size 16 opcode inst[0..8];

registers T: u32[32];

fn register(slot) = inst[8 + 8 * slot..13 + 8 * slot];
fn word(slot) = inst[32 * slot..32 * slot + 32];

fn threads() = block_size(0);
fn thread() = group_id(0) * threads() + flat_thread_id();
fn scramble(x) { let product = x * 0x9e3779b1; product ^ product >> 15 }

/// Whether these bits of a register are all clear, or the opposite.
operand test(index, mask, negated) {
    fn text() = "{negated:!}T{index} & {hex(mask)}";
    fn holds() = if mask == 0 { !negated } else { (T[index] & mask == 0) != negated };
}
fn condition() = test(inst[64..69], inst[72..96], inst[71]);

format guarded(guard = condition())
    syntax "@{guard} {body}"
    means if guard.holds() { body };

instruction set: guarded(d = register(0), value = word(1)) encoding 1 syntax "set T{d}, {value}"
    means { T[d] = u32(value); };

instruction seed: guarded(d = register(0), uniform = inst[16], key = word(1)) encoding 2 syntax "seed T{d}, {key}"
    means { T[d] = scramble(scramble(key + if uniform { group_id(0) } else { thread() })); };

instruction mix: guarded(d = register(0), a = register(1), b = register(2)) encoding 3 syntax "mix T{d}, T{a}, T{b}"
    means { T[d] = scramble(T[a] + address()) + T[b]; };

instruction flip: guarded(d = register(0), a = register(1)) encoding 4 syntax "flip T{d}, T{a}"
    means { T[d] = T[d] ^ T[a]; };

/// Folds a register into the thread's word of the buffer, so that the order and number of records show.
instruction record: guarded(a = register(0)) encoding 5 syntax "record T{a}"
    means {
        let place = join(argument(u32(0)), argument(u32(4))) + u64(thread() * 4);
        store(place, load(place, .global, u32) * 31 + T[a], .global);
    };

instruction goto: guarded(target = word(1)) encoding 6 syntax "goto {target}"
    means jump(target);

/// A jump that spends a unit of fuel, and is not taken without one. Every cycle has one, so programs end.
instruction again: guarded(fuel = register(0), target = word(1)) encoding 7 syntax "again T{fuel}, {target}"
    means if T[fuel] != 0 { T[fuel] = T[fuel] - 1; jump(target); };

/// Jumps to one of the next four instructions.
instruction switch: guarded(a = register(0)) encoding 8 syntax "switch T{a}"
    means jump_to((T[a] >> 8 & 3) * 16 + (address() + 16));

instruction enter: guarded(link = register(0), target = word(1)) encoding 9 syntax "enter T{link}, {target}"
    means { T[link] = u32(address() + 16); call(target); };

instruction leave: guarded(link = register(0)) encoding 10 syntax "leave T{link}"
    means return_to(T[link]);

instruction stop: guarded() encoding 11 syntax "stop"
    means exit();

instruction vote: guarded(d = register(0), members = register(1), of = test(register(2), word(1), inst[31]))
    encoding 12 syntax "vote T{d}, T{members}, {of}"
    means { converge(T[members]); T[d] = ballot(of.holds()) & T[members]; };

/// Reads a register of the lane that `b` names, or 0 if that lane takes no part.
instruction peek: guarded(d = register(0), members = register(1), a = register(2), b = register(3))
    encoding 13 syntax "peek T{d}, T{members}, T{a}, T{b}"
    means {
        converge(T[members]);
        let (present, lane) = (ballot(true) & T[members], T[b] & 31);
        let value = shuffle(T[a], lane);
        T[d] = if present >> lane & 1 != 0 { value } else { u32(0) };
    };

/// Passes a register round the workgroup. A thread that has stopped still offers what it passed last.
instruction pass: guarded(d = register(0), a = register(1), step = word(1)) encoding 14 syntax "pass T{d}, T{a}, {step}"
    means {
        store(flat_thread_id() * 4, T[a], .shared);
        barrier();
        T[d] = load((flat_thread_id() + step) % threads() * 4, .shared, u32);
        barrier();
    };

// The file tests use these, since they expand to little.

instruction lane: guarded(d = register(0)) encoding 15 syntax "lane T{d}"
    means { T[d] = lane_id(); };

instruction show: guarded(a = register(0)) encoding 16 syntax "show T{a}"
    means store(u32(0), T[a], .local);
