use crate::harness::Folder;

#[test]
fn each_shell_is_told_of_the_commands_and_their_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = folder.run(&format!("completions {shell}"));
        assert_eq!(run.status, Some(0));
        assert!(["select", "lasso", "feature-edges"].iter().all(|word| run.stdout.contains(word)), "{shell}");
    }
    folder.run("completions dos").assert_refused(2, &["dos", "bash"]);
}
