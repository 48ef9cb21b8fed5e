//! The declaration of a built-in package, and of the folders that hold its built-ins.

use super::Builtin;

/// The built-ins of a folder of source files.
pub struct Folder {
    pub files: &'static [&'static [Builtin]],
    pub folders: &'static [Folder],
    /// What its files of long help hold. `library/help/text.rs` gives their format.
    pub help: &'static [&'static str],
}

impl Folder {
    pub fn builtins(&self) -> Vec<&'static Builtin> {
        let own = self.files.iter().copied().flatten();
        own.chain(self.folders.iter().flat_map(Self::builtins)).collect()
    }

    pub fn help_files(&self) -> Vec<&'static str> {
        self.help.iter().copied().chain(self.folders.iter().flat_map(Self::help_files)).collect()
    }
}

/// Declares the modules of a folder that have `BUILTINS`, and gathers those as the folder's own.
#[macro_export]
macro_rules! builtin_modules {
    (
        $(help { $($help:literal)* })?
        $(files { $($file_visibility:vis mod $file:ident;)* })?
        $(folders { $($folder_visibility:vis mod $folder:ident;)* })?
    ) => {
        $($($file_visibility mod $file;)*)?
        $($($folder_visibility mod $folder;)*)?

        pub const BUILTINS: $crate::eval::Folder = $crate::eval::Folder {
            files: &[$($($file::BUILTINS),*)?],
            folders: &[$($($folder::BUILTINS),*)?],
            help: &[$($(include_str!($help)),*)?],
        };
    };
}

/// What happens when code uses one of a package's names and has not attached the package.
#[derive(Clone, Copy, PartialEq)]
pub enum Unattached {
    NotFound,
    /// It is found if nothing else has the name, with a hint that GNU R needs `library()`.
    FoundWithHint,
    /// It is found if nothing else has the name.
    Found,
}

/// What a package that replaces the real one takes from an installed copy, beside its data sets.
#[derive(Clone, Copy, PartialEq)]
pub enum Borrowing {
    Nothing,
    Functions,
    FunctionsAndMethods,
}

/// A package that is built in. It exports the built-ins that have help. The others are its
/// methods and its internals.
pub struct Package {
    pub name: &'static str,
    /// The version of the real package whose results it gives.
    pub version: &'static str,
    pub title: &'static str,
    pub builtins: Folder,
    pub unattached: Unattached,
    /// The packages that `library()` attaches before this one.
    pub depends: &'static [&'static str],
    /// Names that it exports on behalf of other built-in packages, by package.
    pub reexports: &'static [(&'static str, &'static [&'static str])],
    /// If it gives way to an installed copy of the real package: those of its built-ins that stay,
    /// because they stand in for compiled code. Otherwise it replaces the real one, which then
    /// supplies only data sets and the functions that this one lacks.
    pub stand_ins: Option<&'static [&'static str]>,
    pub borrowing: Borrowing,
    /// What it does not borrow, because that would fail in a way that hides the cause.
    pub unborrowed: &'static [&'static str],
    /// The exports of the real package that this one does not have, with spaces between them.
    lacking: &'static str,
}

impl Package {
    pub const fn new(
        name: &'static str,
        version: &'static str,
        title: &'static str,
        builtins: Folder,
    ) -> Self {
        Self {
            name,
            version,
            title,
            builtins,
            unattached: Unattached::NotFound,
            depends: &[],
            reexports: &[],
            stand_ins: None,
            borrowing: Borrowing::FunctionsAndMethods,
            unborrowed: &[],
            lacking: "",
        }
    }

    pub const fn when_unattached(self, unattached: Unattached) -> Self {
        Self { unattached, ..self }
    }

    pub const fn depending_on(self, depends: &'static [&'static str]) -> Self {
        Self { depends, ..self }
    }

    pub const fn reexporting(
        self,
        reexports: &'static [(&'static str, &'static [&'static str])],
    ) -> Self {
        Self { reexports, ..self }
    }

    pub const fn giving_way(self, stand_ins: &'static [&'static str]) -> Self {
        Self { stand_ins: Some(stand_ins), ..self }
    }

    pub const fn borrowing(self, borrowing: Borrowing) -> Self {
        Self { borrowing, ..self }
    }

    pub const fn not_borrowing(self, unborrowed: &'static [&'static str]) -> Self {
        Self { unborrowed, ..self }
    }

    pub const fn lacking(self, lacking: &'static str) -> Self {
        Self { lacking, ..self }
    }

    pub fn lacks(&self, name: &str) -> bool {
        self.lacking.split_ascii_whitespace().any(|lacked| lacked == name)
    }

    /// Its own exports, and those that it passes on.
    pub fn exported_names(&self) -> impl Iterator<Item = &'static str> {
        let own = self.builtins.builtins().into_iter().filter(|builtin| builtin.is_documented());
        own.map(Builtin::name).chain(self.reexports.iter().flat_map(|(_, names)| *names).copied())
    }

    pub fn exports(&self, name: &str) -> bool {
        let is_own = |builtin: &&Builtin| builtin.is_documented() && builtin.name() == name;
        self.builtins.builtins().iter().any(is_own)
    }
}

/// The version of R that betahat follows, which is also that of its default packages.
pub const R_VERSION: &str = "4.5.3";

pub fn is_default_package(name: &str) -> bool {
    ["stats", "graphics", "grDevices", "utils", "datasets", "methods", "base"].contains(&name)
}

/// R's default packages in the order of the search path, each with the names that it exports.
/// The library is arranged by topic, so this is what says which package a built-in belongs to.
pub fn default_packages()
-> impl DoubleEndedIterator<Item = (&'static str, impl Iterator<Item = &'static str> + Clone)> {
    const EXPORTS: &str = include_str!("r_exports.txt");
    let sections = EXPORTS.split('#').filter_map(|section| section.trim_start().split_once('\n'));
    sections.map(|(package, names)| (package, names.split_ascii_whitespace()))
}
