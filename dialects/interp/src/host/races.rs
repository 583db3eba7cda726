//! Finds accesses to shared memory that nothing orders, whichever of them happened to run first.
//!
//! An invocation is known here by its place: `subgroup * width + lane`.

use super::values::each;
use crate::wave::Lanes;
use std::cmp::Reverse;

pub(super) struct Races {
    width: usize,
    /// Advances at everything that may order accesses.
    now: u64,
    /// The time of the last workgroup barrier.
    barrier: u64,
    /// For each place and each lane of its subgroup, the time before which it has seen that lane's accesses.
    seen: Vec<u64>,
    messages: Vec<Messages>,
    words: Vec<Word>,
}

/// An invocation passes accesses on by a fence and then a coherent write; another takes them by a coherent read and
/// then a fence. Whether the two use one address is not tracked. Each field is a time.
#[derive(Clone, Copy, Default)]
struct Messages {
    fenced: u64,
    released: u64,
    read: u64,
    acquired: u64,
}

/// The accesses to four bytes since `barrier`, by `Kind::index`.
#[derive(Clone, Default)]
struct Word {
    barrier: u64,
    records: [Vec<Record>; 4],
}

#[derive(Clone, Copy)]
struct Record {
    time: u64,
    address: u32,
    place: u16,
    /// A bit for each byte of the word.
    bytes: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub writes: bool,
    /// An atomic is coherent too.
    pub coherent: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub place: usize,
    /// Of the guest's instruction.
    pub address: u32,
    pub kind: Kind,
}

impl Kind {
    fn all() -> impl Iterator<Item = Self> {
        (0..4).map(|index| Self { writes: index & 1 != 0, coherent: index & 2 != 0 })
    }

    fn index(self) -> usize {
        usize::from(self.writes) | usize::from(self.coherent) << 1
    }

    fn conflicts_with(self, other: Self) -> bool {
        (self.writes || other.writes) && !(self.coherent && other.coherent)
    }
}

impl Races {
    pub fn new(bytes: usize, subgroups: usize, width: usize) -> Self {
        let (places, words) = (subgroups * width, vec![Word::default(); bytes.div_ceil(4)]);
        Self {
            width,
            now: 0,
            barrier: 0,
            seen: vec![0; places * width],
            messages: vec![Messages::default(); places],
            words,
        }
    }

    fn tick(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    pub fn workgroup_barrier(&mut self) {
        self.barrier = self.tick();
    }

    /// `first` is the place of the subgroup's lane 0.
    pub fn wave_barrier(&mut self, first: usize, lanes: Lanes) {
        let (now, width) = (self.tick(), self.width);
        let mut merged = [0; Lanes::BITS as usize];
        for lane in each(lanes) {
            let own = &self.seen[(first + lane) * width..][..width];
            merged.iter_mut().zip(own).for_each(|(merged, &own)| *merged = own.max(*merged));
            merged[lane] = now;
        }
        each(lanes).for_each(|lane| self.seen[(first + lane) * width..][..width].copy_from_slice(&merged[..width]));
    }

    pub fn fence(&mut self, first: usize, lanes: Lanes) {
        let now = self.tick();
        for lane in each(lanes) {
            let messages = &mut self.messages[first + lane];
            (messages.fenced, messages.acquired) = (now, messages.read);
        }
    }

    /// Notes a coherent access to any memory.
    pub fn message(&mut self, place: usize, reads: bool, writes: bool) {
        let now = self.tick();
        let messages = &mut self.messages[place];
        if reads {
            messages.read = now;
        }
        if writes {
            messages.released = messages.fenced;
        }
    }

    /// Notes an access within one word, and gives an earlier one that it races with. A store that `repeats` what the
    /// bytes hold does not race with other stores of the same instruction.
    pub fn access(&mut self, event: Event, offset: usize, size: usize, repeats: bool) -> Result<(), Event> {
        let Self { width, now, barrier, ref seen, ref messages, ref mut words } = *self;
        let Event { place, address, kind } = event;
        let (word, bytes) = (&mut words[offset / 4], ((1 << size) - 1) << (offset % 4));
        if word.barrier != barrier {
            word.barrier = barrier;
            word.records.iter_mut().for_each(Vec::clear);
        }
        let is_ordered = |earlier: &Record| {
            let other = usize::from(earlier.place);
            other == place
                || other / width == place / width && seen[place * width + other % width] > earlier.time
                || messages[other].released.min(messages[place].acquired) > earlier.time
        };
        for earlier_kind in Kind::all().filter(|&other| kind.conflicts_with(other)) {
            let is_benign = |earlier: &Record| repeats && earlier_kind.writes && earlier.address == address;
            let races = |earlier: &&Record| earlier.bytes & bytes != 0 && !is_benign(earlier) && !is_ordered(earlier);
            if let Some(earlier) = word.records[earlier_kind.index()].iter().find(races) {
                return Err(Event { place: earlier.place.into(), address: earlier.address, kind: earlier_kind });
            }
        }
        // Whatever would race with the accesses before a plain store also races with that store.
        if kind.writes && !kind.coherent && !repeats {
            word.records.iter_mut().for_each(|records| records.retain(|earlier| earlier.bytes & !bytes != 0));
        }
        let records = &mut word.records[kind.index()];
        if records.len() == records.capacity() && records.len() >= 2 * messages.len() {
            keep_latest(records);
        }
        records.push(Record { time: now, address, place: place as u16, bytes });
        Ok(())
    }
}

/// Keeps a loop without barriers from using ever more memory.
fn keep_latest(records: &mut Vec<Record>) {
    records.sort_unstable_by_key(|record| (record.place, record.bytes, Reverse(record.time)));
    records.dedup_by_key(|record| (record.place, record.bytes));
    records.reserve(records.len());
}
