//! The interpreter against the results that a GPU gave, in `tests/hardware`.

use rayon::prelude::*;
use relane_hardware::judge::Judge;
use relane_hardware::table::Table;
use relane_ir::Traits;
use relane_lang::Spec;
use std::collections::BTreeSet;

/// Every instruction in these files of `specs/sass` computes on registers, but for those in `absent.txt`.
const FILES: [&str; 10] =
    ["integer", "packed_integer", "logic", "float", "double", "half", "convert", "float_packing", "warp", "matrix"];

fn table() -> Table {
    Table::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hardware").as_ref()).unwrap()
}

/// The text of each instruction that differs, among those that start so.
fn disagreements(spec: &Spec, prefix: &str) -> Vec<String> {
    let table = table();
    let judge = Judge::new(spec, &table).unwrap();
    let rows =
        table.rows.par_iter().map(|row| (row, judge.text(row.word))).filter(|(_, text)| text.starts_with(prefix));
    rows.filter_map(|(row, text)| judge.check_row(row).err().map(|error| format!("{text}: {error}"))).collect()
}

#[test]
fn every_row_agrees() {
    assert_eq!(disagreements(&relane_specs::builtin(), ""), [""; 0]);
}

#[test]
fn every_arithmetic_instruction_has_rows() {
    let (spec, table) = (relane_specs::builtin(), table());
    let judge = Judge::new(&spec, &table).unwrap();
    let present = BTreeSet::from_iter(table.rows.iter().map(|row| usize::from(judge.op(row.word).unwrap().0)));
    let ops = spec.registry.ops.iter().zip(&spec.semantics).enumerate();
    let absent = ops.filter(|(index, (op, semantics))| {
        let file = &spec.sources[semantics.span.file as usize].name;
        let is_arithmetic = FILES.iter().any(|name| *file == format!("specs/sass/{name}.rl"));
        op.traits.has(Traits::INSTRUCTION) && is_arithmetic && !present.contains(index)
    });
    let absent: Vec<_> = absent.map(|(_, (op, _))| op.name.as_str()).collect();
    assert_eq!(absent, Vec::from_iter(include_str!("../../../tests/hardware/absent.txt").lines()));
}

#[test]
fn a_wrong_means_is_caught() {
    for line in include_str!("../../../tests/hardware/mistakes.txt").lines() {
        let [prefix, right, wrong] = line.split(" ~ ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let mut sources = relane_specs::builtin().sources;
        let source = sources.iter_mut().find(|source| source.text.contains(right)).unwrap_or_else(|| panic!("{line}"));
        source.text = source.text.replace(right, wrong).into();
        assert!(!disagreements(&relane_specs::from_sources(sources).unwrap(), prefix).is_empty(), "{line}");
    }
}
