//! A comparison for the terminal: a table for each target, with a column for each profile.

use super::fit::{Fit, Lanes};
use super::{Candidate, Comparison};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const COLUMNS: usize = 120;
const MAX_CELL: usize = 44;
const GAP: usize = 2;
const NOTHING: &str = "-";

/// A heading, then a cell for each host.
type Row = Vec<String>;

pub fn print(comparison: &Comparison) -> String {
    let Comparison { kernel, architecture, wave_size, guest_instructions, accuracy, hosts } = comparison;
    let mut text = wrapped(&format!(
        "{kernel}: {guest_instructions} instructions of {architecture}, waves of {wave_size}, {accuracy} accuracy"
    ));
    for hosts in hosts.chunk_by(|a, b| a.target == b.target) {
        text += &aligned(&rows(hosts));
        text += "\n";
        text += &listed(hosts, "Required by", |host| host.fit.as_ref().map_or(&[], |fit| &fit.features));
        text += &listed(hosts, "Given up by", |host| host.fit.as_ref().map_or(&[], |fit| &fit.relaxations));
        text += &listed(hosts, "Refused for", |host| host.error.as_slice());
    }
    text
}

fn rows(hosts: &[Candidate]) -> Vec<Row> {
    let row = |heading: &str, cell: &dyn Fn(&Fit) -> Option<String>| -> Row {
        let cells = hosts.iter().map(|host| host.fit.as_ref().and_then(cell).unwrap_or_else(|| NOTHING.to_owned()));
        std::iter::once(heading.to_owned()).chain(cells).collect()
    };
    let mut rows = vec![
        std::iter::once(&hosts[0].target).chain(hosts.iter().map(|host| &host.profile)).cloned().collect(),
        row("lanes", &|fit| Some(describe(fit))),
        row("waves in a subgroup", &|fit| fit.waves_per_subgroup.map(|count| count.to_string())),
        row("invocations in a workgroup", &|fit| fit.invocations.map(|count| count.to_string())),
        row("shared bytes spilled", &|fit| fit.spilled_shared_bytes.map(|bytes| bytes.to_string())),
        row("size in bytes", &|fit| Some(fit.bytes.to_string())),
        row("cost for each thread", &|fit| Some(fit.cost.to_string())),
    ];
    rows.retain(|row| row[1..].iter().any(|cell| cell != NOTHING));

    let mut totals = BTreeMap::<&str, u64>::new();
    for emulation in hosts.iter().flat_map(|host| &host.fit).flat_map(|fit| &fit.emulated) {
        *totals.entry(&emulation.op).or_default() += emulation.ops;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, total)| Reverse(total));
    rows.push(row("ops spent on emulation", &|fit| Some(fit.emulated.iter().map(|e| e.ops).sum::<u64>().to_string())));
    for (op, _) in totals {
        rows.push(row(&format!("  {op}"), &|fit| {
            let ways = fit.emulated.iter().filter(|emulation| emulation.op == op);
            let spent = ways.map(|emulation| emulation.ops).reduce(|sum, ops| sum + ops);
            spent.map(|ops| ops.to_string()).or_else(|| fit.native.contains(op).then(|| "native".to_owned()))
        }));
    }
    rows
}

fn describe(fit: &Fit) -> String {
    match fit.lanes {
        Lanes::Independent => "independent".to_owned(),
        Lanes::Direct => "direct".to_owned(),
        Lanes::Fold => format!("fold by {}", fit.lanes_per_invocation),
        Lanes::Partition => "partition".to_owned(),
        Lanes::WholeWave => "whole wave".to_owned(),
    }
}

/// Columns that do not fit go on in another table.
fn aligned(rows: &[Row]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_CELL);
    let (mut text, mut columns) = (String::new(), (1..rows[0].len()).peekable());
    while columns.peek().is_some() {
        let (mut taken, mut room) = (Vec::new(), COLUMNS - width(0));
        while let Some(column) = columns.next_if(|&column| GAP + width(column) <= room) {
            room -= GAP + width(column);
            taken.push((column, GAP + width(column)));
        }
        text += "\n";
        for row in rows {
            text += &format!("{:<1$.MAX_CELL$}", row[0], width(0));
            text.extend(taken.iter().map(|&(column, width)| format!("{:>width$.MAX_CELL$}", row[column])));
            text += "\n";
        }
    }
    text
}

/// A paragraph for each set of hosts that have items in common, the largest set first.
fn listed(hosts: &[Candidate], verb: &str, items: fn(&Candidate) -> &[String]) -> String {
    let mut owners = BTreeMap::<&str, Vec<&str>>::new();
    for host in hosts {
        items(host).iter().for_each(|item| owners.entry(item).or_default().push(&host.profile));
    }
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    owners.into_iter().for_each(|(item, owners)| groups.entry((Reverse(owners.len()), owners)).or_default().push(item));
    let paragraph = |((_, owners), items): ((_, Vec<&str>), Vec<&str>)| {
        let who = if owners.len() == hosts.len() && owners.len() > 1 { "all".to_owned() } else { owners.join(", ") };
        wrapped(&format!("{verb} {who}: {}", items.join(", ")))
    };
    groups.into_iter().map(paragraph).collect()
}

fn wrapped(paragraph: &str) -> String {
    const INDENT: &str = "    ";
    let mut lines = vec![String::new()];
    for word in paragraph.split_whitespace() {
        // A mangled name can be longer than a line.
        for piece in Vec::from_iter(word.chars()).chunks(COLUMNS - INDENT.len()).map(String::from_iter) {
            match lines.last_mut() {
                Some(line) if line.is_empty() => *line = piece,
                Some(line) if line.chars().count() + piece.chars().count() < COLUMNS => *line += &format!(" {piece}"),
                _ => lines.push(format!("{INDENT}{piece}")),
            }
        }
    }
    lines.join("\n") + "\n"
}
