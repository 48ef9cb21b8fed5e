//! Names for operators, which read better in a pipeline.

use crate::eval::Builtin;

macro_rules! aliases {
    ($($name:literal $operator:literal)*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::constant($name, |call| call.session.builtin_named($operator))
                .help(concat!("Another name for `", $operator, "`."))
        ),*];
    };
}

aliases! {
    "add" "+"
    "and" "&"
    "divide_by" "/"
    "divide_by_int" "%/%"
    "equals" "=="
    "extract" "["
    "extract2" "[["
    "inset" "[<-"
    "inset2" "[[<-"
    "is_greater_than" ">"
    "is_in" "%in%"
    "is_less_than" "<"
    "is_weakly_greater_than" ">="
    "is_weakly_less_than" "<="
    "mod" "%%"
    "multiply_by" "*"
    "multiply_by_matrix" "%*%"
    "not" "!"
    "or" "|"
    "raise_to_power" "^"
    "set_attr" "attr<-"
    "set_attributes" "attributes<-"
    "set_class" "class<-"
    "set_colnames" "colnames<-"
    "set_names" "names<-"
    "set_rownames" "rownames<-"
    "subtract" "-"
    "use_series" "$"
}
