//! Compiles the built-in specs to tables, and generates a handle for each op and enum of `gpu`.

use relane_lang::{Source, Spec};
use sha2::{Digest, Sha256};
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut sources = Vec::new();
    for dialect in ["gpu", "sass", "amd", "shader", "spirv", "msl", "native", "llvm", "mlir", "upstream"] {
        println!("cargo::rerun-if-changed={dialect}");
        sources.extend(read_folder(Path::new(dialect))?);
    }
    let digest = sources.iter().fold(Sha256::new(), |digest, source| digest.chain_update(&*source.text)).finalize();
    let spec = Spec::compile(sources, &[])?;

    let ops = || spec.registry.ops.iter().enumerate().filter_map(|(id, op)| Some((id, op.name.strip_prefix("gpu.")?)));
    let mut handles = String::new();
    for (id, name) in ops() {
        writeln!(handles, "pub const {}: relane_ir::OpId = relane_ir::OpId({id});", name.to_uppercase())?;
    }
    writeln!(
        handles,
        "pub(crate) const NAMES: &[&str] = &{:?};",
        ops().map(|(_, name)| format!("gpu.{name}")).collect::<Vec<_>>()
    )?;

    for known in &spec.registry.enums {
        let Some(name) = known.name.strip_prefix("gpu.") else { continue };
        let members: Vec<_> =
            known.members.iter().map(|member| camel_case(&spec.registry.symbols[member.symbol as usize])).collect();
        writeln!(handles, "#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum {name} {{ {} }}", members.join(", "))?;
        writeln!(handles, "impl {name} {{ pub const ALL: &[Self] = &[Self::{}]; }}", members.join(", Self::"))?;
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("digest.bin"), digest)?;
    fs::write(out.join("numbers.rs"), numbers(&spec)?)?;
    fs::write(out.join("gpu.rs"), handles)?;
    Ok(fs::write(out.join("spec.bin"), postcard::to_stdvec(&spec)?)?)
}

/// A module of constants for each enum that a view or a sampler holds.
fn numbers(spec: &Spec) -> Result<String, Box<dyn Error>> {
    let enums = [
        ("shape", "ImageShape"),
        ("class", "TexelClass"),
        ("swizzle", "Swizzle"),
        ("layout", "Layout"),
        ("numeric", "Numeric"),
        ("filter", "Filter"),
        ("mip", "MipFilter"),
        ("wrap", "Wrap"),
        ("test", "DepthTest"),
        ("border", "Border"),
        ("reduction", "TexelReduction"),
    ];
    let (mut text, mut all) = (String::new(), Vec::new());
    for (module, name) in enums {
        let known = spec.registry.enums.iter().find(|known| known.name == format!("gpu.{name}")).ok_or(name)?;
        writeln!(text, "/// The members of `gpu.{name}`.\npub mod {module} {{")?;
        for (number, member) in known.members.iter().enumerate() {
            let member = spec.registry.symbols[member.symbol as usize].to_uppercase();
            writeln!(text, "pub const {member}: u8 = {number};")?;
            all.push((format!("{}_{member}", module.to_uppercase()), number));
        }
        writeln!(text, "}}")?;
    }
    Ok(text + &format!("#[doc(hidden)] pub const ALL: &[(&str, u8)] = &{all:?};"))
}

fn read_folder(folder: &Path) -> Result<Vec<Source>, Box<dyn Error>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rl"));
    paths.sort();
    let read = |path: PathBuf| Ok(Source::new(format!("specs/{}", path.display()), fs::read_to_string(&path)?));
    paths.into_iter().map(read).collect()
}

fn camel_case(name: &str) -> String {
    name.split('_')
        .flat_map(|word| word.chars().enumerate())
        .map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c })
        .collect()
}
