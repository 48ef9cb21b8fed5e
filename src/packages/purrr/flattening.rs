//! Joining the elements of a list: into a vector, a table or a shallower list.

use super::mapper::Elements;
use super::results::{Form, simplified};
use crate::eval::{Builtin, Call, describe};
use crate::packages::tibble::combining::{cast, combined};
use crate::packages::tibble::vectors::is_list;
use crate::packages::tibble::{Tibble, repair};
use crate::value::{Argument, DataFrame, Kind, Result, Text, Value, Vector, as_args};
use crate::{args, bail};

macro_rules! flatten_to {
    ($name:literal, $kind:expr, $gives:literal, $example:literal) => {
        Builtin::new(concat!($name, "(.x)"), |call| {
            let flat = flattened(call)?;
            Form::Atoms($kind).of(call, flat)
        })
        .help(concat!("The elements of the elements of a list, as ", $gives, " vector."))
        .example(concat!($name, $example))
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("list_c(x, ..., ptype = NULL)", |call| {
        let all = combined(&list_argument(call)?.values)?;
        call.optional("ptype")?.map_or(Ok(all.clone()), |model| cast(&all, &model))
    })
    .help("The elements of a list, end to end in their common type.")
    .example("list_c(list(1, 2:3))"),
    Builtin::new("list_rbind(x, ..., names_to = NULL)", list_rbind)
        .help("The data frames in a list, one below another.")
        .example("list_rbind(list(a = head(cars, 1), b = tail(cars, 1)), names_to = \"end\")"),
    Builtin::new("list_cbind(x, ..., name_repair = \"unique\")", |call| {
        let (frames, repair) = (frames_argument(call)?, call.value("name_repair")?);
        let mut args = as_args(&frames.with(frames.values.to_vec()))?;
        args.extend(args![".name_repair" => repair]);
        call.invoke("dplyr::bind_cols", args)
    })
    .help("The data frames in a list, side by side.")
    .example("list_cbind(list(data.frame(a = 1), data.frame(b = 2)))"),
    Builtin::new("list_simplify(x, ..., strict = TRUE, ptype = NULL)", |call| {
        let (x, is_strict) = (call.value("x")?, call.arg::<bool>("strict")?);
        simplified(&x, call.optional("ptype")?)
            .or_else(|error| if is_strict { Err(error) } else { Ok(x) })
    })
    .help("A list of single values as a vector.")
    .example("list_simplify(list(1, 2))"),
    Builtin::new(
        "list_flatten(x, ..., name_spec = \"{outer}_{inner}\", name_repair = \"minimal\")",
        list_flatten,
    )
    .help("A list with the elements of the lists in it put in their places.")
    .example("list_flatten(list(a = list(b = 1, c = 2), d = 3))"),
    Builtin::new("flatten(.x)", flattened)
        .help("The elements of the elements of a list. Superseded by list_flatten.")
        .example("flatten(list(1:2, list(3)))"),
    flatten_to!("flatten_lgl", Kind::Logical, "a logical", "(list(TRUE, NA))"),
    flatten_to!("flatten_int", Kind::Integer, "an integer", "(list(1:2, 3L))"),
    flatten_to!("flatten_dbl", Kind::Real, "a double", "(list(1:2, 3))"),
    flatten_to!("flatten_chr", Kind::Text, "a character", "(list(letters[1:2]))"),
    Builtin::new("flatten_dfr(.x, .id = NULL)", |call| {
        flattened(call).and_then(|it| Form::Rows.of(call, it))
    })
    .help("The elements of the elements of a list, bound as rows.")
    .example("flatten_dfr(list(list(a = 1, b = 2)))"),
    Builtin::new("flatten_dfc(.x)", |call| {
        flattened(call).and_then(|it| Form::Columns.of(call, it))
    })
    .help("The elements of the elements of a list, bound as columns.")
    .example("flatten_dfc(list(list(a = 1, b = 2)))"),
    Builtin::constant("flatten_df", |call| call.session.builtin_named("purrr::flatten_dfr"))
        .help("Another name for flatten_dfr."),
    Builtin::new("as_vector(.x)", |call| {
        call.value(".x").and_then(|x| call.invoke("unlist", args![x]))
    })
    .help("A list of vectors as one vector.")
    .example("as_vector(list(1, 2))"),
    Builtin::new("simplify(.x)", |call| {
        let x = call.value(".x")?;
        let each = x.coerce::<Value>()?;
        let are_alike = each.iter().all(|it| it.is_atomic() && it.mode() == each[0].mode());
        if are_alike { call.invoke("unlist", args![x]) } else { Ok(x) }
    })
    .help("A list as a vector, if its elements are vectors of one mode.")
    .example("simplify(list(1, 2))"),
];

fn list_argument(call: &mut Call) -> Result<Elements> {
    let x = call.value("x")?;
    if x.kind() != Kind::List {
        bail!("`x` must be a list, and is {}.", describe(&x));
    }
    Elements::of(call, &x, "x")
}

fn frames_argument(call: &mut Call) -> Result<Elements> {
    let frames = list_argument(call)?;
    if let Some(i) = frames.values.iter().position(|it| !it.is_null() && !DataFrame::is(it)) {
        bail!(
            "Each element of `x` must be either a data frame or `NULL`, and element {} is not.",
            i + 1
        );
    }
    Ok(frames)
}

fn list_rbind(call: &mut Call) -> Result<Value> {
    let frames = frames_argument(call)?;
    let model = frames.values.iter().find(|it| Tibble::is(it));
    let bound = call.invoke("dplyr::bind_rows", args![frames.values.clone()])?;
    let mut table = Tibble::view(&bound).unwrap_or_default();
    let name = call.optional::<Value>("names_to")?;
    let Some(name) = name.as_ref().and_then(Value::as_str) else {
        return Ok(match model {
            Some(model) if !Tibble::is(&bound) => table.like(model),
            None if Tibble::is(&bound) => table.into_frame().into(),
            _ => bound,
        });
    };
    let labels = match frames.names.clone() {
        Some(names) => Value::from(names),
        None => Vector::<i32>::counting(frames.values.len()).into(),
    };
    let owners = frames.values.iter().enumerate();
    let owners = owners.flat_map(|(i, frame)| std::iter::repeat_n(i, frame.row_count()));
    table.insert(0, Tibble::new([(name, labels.gather(&Vec::from_iter(owners).into()))]));
    Ok(table.like(model.unwrap_or(&bound)))
}

fn flattened(call: &mut Call) -> Result<Value> {
    let (outer, mut flat) = (Elements::argument(call, ".x")?, Vec::new());
    for (i, element) in outer.values.iter().enumerate() {
        let inner = Elements::of(call, element, ".x")?;
        let own_name = outer.names.as_ref().filter(|_| inner.values.len() == 1).map(|it| &it[i]);
        for (j, value) in inner.values.iter().enumerate() {
            let name = inner.names.as_ref().map(|names| &names[j]).or(own_name);
            flat.push(Argument { name: name.and_then(Text::as_name), value: value.clone() });
        }
    }
    Ok(Argument::to_list(&flat))
}

fn list_flatten(call: &mut Call) -> Result<Value> {
    let (outer, pattern) = (list_argument(call)?, call.arg::<String>("name_spec")?);
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for (i, element) in outer.values.iter().enumerate() {
        let own = outer.names.as_ref().map(|names| names[i].clone()).unwrap_or_default();
        let Some(inner) = element.elements::<Value>().filter(|_| is_list(element)) else {
            names.push(own);
            values.push(element.clone());
            continue;
        };
        let inner_names = element.names().unwrap_or_default();
        let joined =
            |inner: &str| pattern.replace("{outer}", own.as_str()).replace("{inner}", inner);
        names.extend((0..inner.len()).map(
            |j| match inner_names.at(j).filter(|it| !it.is_empty()) {
                name if own.is_empty() => name.unwrap_or_default(),
                Some(name) => joined(name.as_str()).into(),
                None if inner.len() == 1 => own.clone(),
                None => joined(&(j + 1).to_string()).into(),
            },
        ));
        values.extend_from_slice(inner);
    }
    let names = repair::repaired_as(call, "name_repair", &names)?;
    let names = names.iter().any(|name| !name.is_empty()).then(|| names.into());
    Ok(Value::from(values).with_names(names))
}
