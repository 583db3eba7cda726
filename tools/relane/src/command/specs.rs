//! Which specs a command works with.

use crate::files;
use anyhow::{Context, Result, ensure};
use relane_lang::{Source, Spec};
use std::io;
use std::path::{Path, PathBuf};

/// The built-in specs or those under `folder`, and then the `extra` files.
pub fn load(folder: Option<&Path>, extra: &[PathBuf]) -> Result<Spec> {
    let spec = match folder {
        None => relane_specs::builtin(),
        Some(folder) => {
            let mut paths = Vec::new();
            find_specs(folder, &mut paths).with_context(|| format!("cannot read {}", folder.display()))?;
            ensure!(!paths.is_empty(), "{} holds no .rl files", folder.display());
            paths.sort();
            relane_specs::from_sources(read_sources(&paths)?)?
        }
    };
    Ok(if extra.is_empty() { spec } else { spec.extend(read_sources(extra)?)? })
}

fn find_specs(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            find_specs(&entry.path(), found)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "rl") {
            found.push(entry.path());
        }
    }
    Ok(())
}

fn read_sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    paths.iter().map(|path| Ok(Source { name: path.display().to_string(), text: files::read_text(path)? })).collect()
}
