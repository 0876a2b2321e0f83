//! Each folder of the core imports only those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The first segment of each path from the crate's root, outside comments. `depth` counts the file's modules.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let code = source.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
    let after = |root: &str| {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let rests = code.split(root).skip(1);
        rests.map(|rest| rest.split(|letter| !is_word(letter)).next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    // A test module is one level deeper, so `super` does not reach the root from there.
    let up =
        after(&"super::".repeat(depth)).into_iter().filter(|_| depth > 1 || !code.contains("mod tests {"));
    after("crate::").into_iter().chain(up).collect()
}

#[test]
fn no_folder_imports_one_below_it_or_the_root() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let folders: Vec<&str> = root
        .lines()
        .take_while(|&line| line != "#[cfg(test)]")
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!((folders.first(), folders.last()), (Some(&"base"), Some(&"interact")));

    let mut faults = Vec::new();
    for (position, folder) in folders.iter().enumerate() {
        // Tests of a folder's private tables may drive them through a scene, and are no part of the library.
        for file in files_in(&source.join(folder)).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            let depth =
                file.strip_prefix(&source).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            for import in imports(&fs::read_to_string(&file).unwrap(), depth) {
                if !folders[..=position].contains(&import.as_str()) {
                    faults.push(format!("{} uses crate::{import}", file.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
