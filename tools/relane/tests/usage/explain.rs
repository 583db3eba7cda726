//! `relane explain`. The book's chapter on it has more, and its commands are run too.

use crate::sandbox::Sandbox;
use std::process::Command;

fn explained(rule: &str, options: &str) -> String {
    let sandbox = Sandbox::of("saxpy");
    sandbox.write("mine.rl", format!("dialect gpu;\n{rule}\n"));
    let output = sandbox.relane(format!("explain sm_86.cubin --spec mine.rl {options}").trim_end());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_rule_is_told_what_stopped_it() {
    for (rule, options, reason) in [
        (
            "rule mine: fma(a, b, fmul(c, d)) => fma(a, b, fmul(d, c));",
            "",
            "the sub-pattern `fmul(c, d)` meets a f32 from",
        ),
        ("rule mine: fma(a, b, c, .up) => c;", "", "the sub-pattern `.up` meets .nearest"),
        (
            "rule mine: fma(a, b, c) when width(a) == 32 && host.lockstep => c;",
            "",
            "the guard `host.lockstep` is false",
        ),
        ("rule mine: fma(a, b, c) relaxes contraction => fadd(fmul(a, b), c);", "", "it relaxes contraction"),
        ("rule mine: fma(a, b, c) => c;", " --disable-rule mine", "it is disabled"),
        ("lower mine: fma(a, b, c) => c;", "", "the op may stay"),
        ("simplify all: fma(a, b, c) => c; rule mine: fma(a, b, c) => a;", "", "`all` replaces the op first"),
        ("rule mine: fma(a, b, c) => fmul(fadd(fmul(a, b), c), a);", "", "and lost to the op itself"),
        ("rule mine: tanh(x) => x;", "", "The engine met no `gpu.tanh`"),
    ] {
        let text = explained(rule, &format!("--rule mine{options}"));
        assert!(text.contains(reason), "{rule}: {text}");
    }
}

#[test]
fn the_rule_that_reaches_a_limit_is_named() {
    let text = explained("simplify mine: fma(a, b, c) => fma(fadd(a, a), b, c);", "");
    assert!(text.contains("`mine` (mine.rl:2) reached the limit of 40 rules"), "{text}");
    let sandbox = Sandbox::of("saxpy");
    sandbox.write(
        "mine.rl",
        "dialect gpu;\nsimplify mine: fma(a, b, c) => fadd(fma(fadd(a, c), b, c), fma(a, b, fadd(b, c)));",
    );
    sandbox.refuses("translate sm_86.cubin --spec mine.rl -o out.spv", "alternatives, through the rule `mine`");
}

#[test]
fn explaining_refuses_what_is_not_there() {
    let sandbox = Sandbox::of("saxpy");
    sandbox.refuses("explain sm_86.cubin --at 0c4", "no instruction that can run starts at 0x00c4");
    sandbox.refuses("explain sm_86.cubin --rule sar_zer", "did you mean `sar_zero`?");
    sandbox.refuses("explain sm_86.cubin --disable-rule sar_zer", "did you mean `sar_zero`?");
}

/// Clicks the guest's multiply-add, and leaves what the page then shows as the document's text.
const PROBE: &str = r##"<script>
[...document.querySelector("main .scroll").children].find((line) => /fma/i.test(line.textContent)).click();
const texts = (selector, root = document) => [...root.querySelectorAll(selector)].map((found) => found.textContent).join(" ");
document.body.textContent = "RESULT" + encodeURIComponent(JSON.stringify({
  selected: [...document.querySelectorAll("main section")].map((section) => texts(".selected", section)),
  chain: texts("#chain"), graph: texts("#graph text"), extracted: document.querySelectorAll("#graph .extracted").length,
  blocks: document.querySelectorAll("#flow g").length, edges: document.querySelectorAll("#flow path").length,
  block: texts("#flow .selected"), loaded: performance.getEntriesByType("resource").length,
})).replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))).replace(/[<>&]/g, "") + "RESULT";
</script>"##;

#[test]
fn the_page_links_every_level_in_chromium() {
    let sandbox = Sandbox::of("saxpy");
    let targets = [("spirv", true), ("msl", true), ("llvm", cfg!(feature = "llvm")), ("mlir", cfg!(feature = "mlir"))];
    for (target, _) in targets.into_iter().filter(|&(_, is_built)| is_built) {
        sandbox.succeeds(&format!("explain gfx1030.hsaco --target {target} --html page.html"));
        sandbox.edit("page.html", "</body>", PROBE);
        let mut chromium = Command::new("chromium");
        chromium.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        chromium.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
        // Chromium does not start as root with its sandbox.
        let is_root = std::os::unix::fs::MetadataExt::uid(&sandbox.path("page.html").metadata().unwrap()) == 0;
        chromium
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        let output = chromium.arg(sandbox.path("page.html")).output().expect("`./test` installs Chromium");
        let page = String::from_utf8_lossy(&output.stdout);
        let result =
            page.split("RESULT").nth(1).unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        let shown: serde_json::Value = serde_json::from_str(result).expect("the page's script ran");

        let levels = shown["selected"].as_array().unwrap();
        assert_eq!(levels.len(), 7, "{shown}");
        for text in
            levels.iter().chain([&shown["chain"], &shown["graph"]]).map(|text| text.as_str().unwrap().to_lowercase())
        {
            assert!(text.contains("fma") || text.contains("fused"), "{target}: {text}");
        }
        assert_eq!([&shown["blocks"], &shown["edges"], &shown["loaded"]], [3, 3, 0], "{shown}");
        assert!(shown["block"] != "" && shown["extracted"] != 0, "{shown}");
    }
}
