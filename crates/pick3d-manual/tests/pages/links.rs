//! Links in pages, and the names of pages in source files, lead to something.

use std::path::{Path, PathBuf};
use std::{fs, io};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SOURCES: [&str; 10] = ["rs", "toml", "js", "ts", "tsx", "py", "pyi", "h", "c", "cpp"];
const GENERATED: [&str; 5] = ["target", "node_modules", "dist", "corpus", "site-packages"];

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_file() {
            files.push(entry.path());
        } else if entry.file_type()?.is_dir() && !name.starts_with('.') && !GENERATED.contains(&&*name) {
            files.extend(files_in(&entry.path())?);
        }
    }
    Ok(files)
}

/// The parts of a page that are not in code blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

fn between<'a>(text: &'a str, start: &'a str, end: char) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// As GitHub makes them from headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).flat_map(str::lines).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    })
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    match anchor {
        "" => target.exists(),
        _ => fs::read_to_string(target).is_ok_and(|text| anchors(&text).any(|it| it == anchor)),
    }
}

#[test]
fn every_link_leads_somewhere() -> io::Result<()> {
    let readme = Path::new(ROOT).join("README.md");
    assert!(resolves(&readme, "docs/glossary.md#glossary") && !resolves(&readme, "docs/glossary.md#none"));

    let mut broken = Vec::new();
    for file in files_in(Path::new(ROOT))? {
        let extension = file.extension().unwrap_or_default();
        if extension == "md" {
            let text = fs::read_to_string(&file)?;
            let links = prose(&text).flat_map(|it| between(it, "](", ')').chain(between(it, "src=\"", '"')));
            let bad = links.filter(|link| !link.contains("://") && !resolves(&file, link));
            broken.extend(bad.map(|link| format!("{}: {link}", file.display())));
        } else if SOURCES.iter().any(|source| extension == *source) {
            let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
            let is_name = |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '-');
            let pages = between(&text, "docs/", '.').filter(is_name).map(|name| format!("docs/{name}.md"));
            let bad = pages.filter(|page| text.contains(page) && !resolves(&readme, page));
            broken.extend(bad.map(|page| format!("{}: {page}", file.display())));
        }
    }
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
    Ok(())
}

#[test]
fn the_readme_lists_every_page() -> io::Result<()> {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md"))?;
    for entry in fs::read_dir(Path::new(ROOT).join("docs"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        assert!(!name.ends_with(".md") || readme.contains(&format!("(docs/{name})")), "it lacks {name}");
    }
    Ok(())
}
