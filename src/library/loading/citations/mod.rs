//! How to cite a package: people, bibliographic entries, and the file CITATION.

mod references;

crate::builtin_modules! {
    files {
        mod entries;
        mod people;
    }
}
