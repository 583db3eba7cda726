//! Lowerings that a real device may forgive, and that the simulated host must catch.

use crate::corpus::binaries;
use crate::trial;
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use relane_specs::Profile;
use std::fs;
use tempfile::TempDir;

struct Mistake {
    name: &'static str,
    /// It replaces the built-in rule of its name.
    rule: &'static str,
    binary: &'static str,
    /// A part of the error.
    cause: &'static str,
}

const RACE: &str = "a race on shared address";
const DROPPED_BARRIER: &str = "lower barrier: barrier() => ();";

const MISTAKES: [Mistake; 7] = [
    Mistake { name: "no_barrier", rule: DROPPED_BARRIER, binary: "reduce::sm_86", cause: RACE },
    Mistake {
        name: "fence_for_barrier",
        rule: "lower barrier: barrier() => memory_barrier(.workgroup);",
        binary: "reduce::sm_86",
        cause: RACE,
    },
    Mistake {
        name: "no_wave_barrier",
        rule: "lower wave_barrier: wave_barrier() => ();",
        binary: "matrix_moves::sm_86",
        cause: RACE,
    },
    Mistake {
        name: "wide_shift",
        rule: "fallback shl_by_anything: a << n => shift_left(a, n);",
        binary: "integers::sm_86",
        cause: "stored to global memory; it comes from `spv.shift_left`",
    },
    Mistake {
        name: "absent_lane",
        rule: "simplify absent_lane: shuffle(value, lane) => group_shuffle(value, lane + 32);",
        binary: "softmax::sm_86",
        cause: "an undefined value",
    },
    Mistake {
        name: "unguarded_conversion",
        rule: "lower to_int: to_int(x, t, signed) when width(x) >= 32 && width(t) >= 32
            => if signed { to_signed(x, t) } else { to_unsigned(x, t) };",
        binary: "conversions::sm_86",
        cause: "signed` is undefined for these operands",
    },
    Mistake {
        name: "assumed_layout",
        rule: "lower to_fragments_in_place: to_fragments(m, _)
            => packed(pack_elements(for i in 0..rows(m) * columns(m) / 32 { cooperative_element(m, i) }));",
        binary: "matrix_shapes::sm_86",
        cause: "differ",
    },
];

pub fn trials() -> impl Iterator<Item = Trial> {
    let spilled = Mistake { name: "no_barrier_in_spill", rule: DROPPED_BARRIER, binary: "bitonic::sm_86", cause: RACE };
    let all = MISTAKES.into_iter().map(|mistake| (mistake, false)).chain([(spilled, true)]);
    all.map(|(mistake, spills)| trial(format!("mistake::{}", mistake.name), move || mistake.check(spills)))
}

impl Mistake {
    /// The host is `nvidia` with no measured layouts.
    fn check(&self, spills: bool) -> Result<()> {
        let binary = binaries().find(|binary| binary.name() == self.binary).context("the corpus lacks the binary")?;
        let mut profile = Profile::builtin("nvidia").context("the profile is not built in")?;
        profile.matrix_layouts.clear();
        if spills {
            profile.set("shared_bytes", 256);
        }
        let folder = TempDir::new()?;
        let (host, rules) = (folder.path().join("host.toml"), folder.path().join("rules.rl"));
        fs::write(&host, profile.to_toml())?;
        let run = |rule: &str| {
            fs::write(&rules, format!("dialect spv;\n{rule}"))?;
            binary.run("interp", |command| _ = command.arg("--profile").arg(&host).arg("--spec").arg(&rules))
        };
        run("").context("without the mistake")?;
        let error = format!("{:#}", run(self.rule).err().context("the mistake is not caught")?);
        ensure!(error.contains(self.cause), "it fails for another reason: {error}");
        Ok(())
    }
}
