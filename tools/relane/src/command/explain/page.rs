//! One page of HTML with the whole account. `page.js` draws it from the data that this file writes.

use super::{Account, chain, rules};
use relane_guest::Flow;
use relane_ir::{Module, Traits};
use relane_lang::Settings;
use relane_rewrite::{Member, Run, signature};
use relane_specs::gpu;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn print(account: &Account) -> String {
    let guest = Vec::from_iter(account.instructions.keys().map(|&address| json!([address, account.line(address)])));
    let as_ir = ("as decoded".to_owned(), relane_ir::print(&account.spec.registry, &account.guest));
    let levels =
        [&as_ir].into_iter().chain(&account.levels).map(|(title, text)| json!({"title": title, "lines": lines(text)}));
    let data = json!({
        "kernel": account.guest.kernel.name,
        "levels": Vec::from_iter([json!({"title": "guest", "lines": guest})].into_iter().chain(levels)),
        "chains": chains(account),
        "blocks": blocks(account),
        "graphs": Vec::from_iter(account.runs.iter().map(|run| graph(account, run))),
        "rules": rules::table(account) + &rules::limits(account),
    });
    // No text of the kernel's may end the script that holds it.
    let data = data.to_string().replace('<', "\\u003c");
    include_str!("page.html").replace("{script}", include_str!("page.js")).replace("{data}", &data)
}

/// Each with its guest address. A line has that at its end, or follows a comment that has nothing else.
fn lines(text: &str) -> Vec<Value> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok();
    let (mut lines, mut current) = (Vec::new(), None);
    for line in text.lines() {
        if let Some(address) = line.trim().strip_prefix("; 0x").and_then(hex) {
            current = Some(address);
            continue;
        }
        current = current.filter(|_| line != "}");
        let own = [(" loc(\"0x", "\")"), ("  // 0x", "")].into_iter().find_map(|(open, close)| {
            let (code, digits) = line.strip_suffix(close)?.rsplit_once(open)?;
            Some((Some(hex(digits)?), code))
        });
        lines.push(json!(own.unwrap_or((current, line))));
    }
    lines
}

fn chains(account: &Account) -> BTreeMap<u32, String> {
    let none = vec![Vec::new(); account.runs.len()];
    let mut trials = BTreeMap::from_iter(account.instructions.keys().map(|&address| (address, none.clone())));
    for (number, run) in account.runs.iter().enumerate() {
        for (index, trial) in run.trials.iter().enumerate() {
            trials.entry(trial.address).or_insert_with(|| none.clone())[number].push(index);
        }
    }
    trials.into_iter().map(|(address, trials)| (address, chain::of_trials(account, address, &trials))).collect()
}

/// The basic blocks of the machine code, each with its addresses and those that may follow it.
fn blocks(account: &Account) -> Vec<Value> {
    let (spec, Module { kernel, function }) = (account.spec, &account.guest);
    let settings = Settings::new(spec).with_kernel(spec, kernel);
    let instructions = function.ops().filter(|op| spec.registry[op.id].traits.has(Traits::INSTRUCTION)).map(|op| {
        let instruction = &function.instructions[op.attributes as usize];
        let (flow, next) = (Flow::of(spec, &settings, op.id, instruction, op.address), op.address + instruction.size);
        let successors = flow.as_ref().map_or(Vec::new(), |flow| flow.successors(kernel, op.address, next).to_vec());
        (op.address, !flow.is_ok_and(|flow| flow.transfers.is_empty()), successors)
    });
    let instructions = Vec::from_iter(instructions);
    let jumps = instructions.iter().filter(|(_, jumps, _)| *jumps);
    let leaders = BTreeSet::from_iter(jumps.flat_map(|(.., successors)| successors));
    let blocks = instructions.chunk_by(|(_, jumps, _), (next, ..)| !jumps && !leaders.contains(next));
    blocks
        .map(|block| json!({"first": block[0].0, "last": block[block.len() - 1].0, "next": block[block.len() - 1].2}))
        .collect()
}

/// Each node is its class, its text, its operands, its address, whether it was extracted, and what replaced it.
fn graph(account: &Account, run: &Run) -> Value {
    let node = |&Member { class, op, ty, attributes, ref operands, replacement, address, is_extracted }: &Member| {
        let text = match op {
            gpu::CONSTANT => relane_ir::print_constant(ty, attributes),
            gpu::YIELD => format!("from an effect: {ty}"),
            _ => {
                format!("{}: {ty}", signature(account.spec, op, attributes, std::iter::empty()).trim_end_matches("()"))
            }
        };
        json!([class, text, operands, address, is_extracted, replacement])
    };
    json!({"pass": run.pass, "nodes": Vec::from_iter(run.nodes.iter().map(node))})
}
