//! R's package `methods`: S4 classes, objects and generics.

mod naming;

crate::builtin_modules! {
    files {
        mod calling;
        mod classes;
        mod coercion;
        mod generics;
        mod objects;
        mod queries;
        mod showing;
        pub mod slots;
    }
}
