//! Prints the licence notices of the grammars that are linked in, for a release's archive.

fn main() {
    for licence in two_face::acknowledgement::listing().for_syntaxes() {
        println!("## {}\n\n{}\n", licence.rel_path.display(), licence.text);
    }
}
