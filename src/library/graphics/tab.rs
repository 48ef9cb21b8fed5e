//! Showing plots in a browser's tab. It watches a temporary folder, so no server is needed.

use crate::eval::{Session, converted};
use crate::library::io::write_file;
use crate::plot::devices::svg;
use crate::plot::display::Page;
use crate::system::interrupt;
use crate::value::Result;
use crate::{args, error};

/// How many plots the tab has been given.
#[derive(Default)]
struct Shown(usize);

pub fn show(session: &mut Session, page: &Page) -> Result<()> {
    let global = session.global.clone();
    let folder: String = converted(session.invoke("tempdir", args![], &global)?, "tempdir")?;
    let picture = svg::render(page);
    interrupt::poll()?;
    let count = session.state::<Shown>().0 + 1;
    write_file(&format!("{folder}/betahat-plot-{count}.svg"), picture.as_bytes())?;
    // A page that is a file may load a script beside it, but may read no other kind of file.
    write_file(&format!("{folder}/betahat-plots.js"), format!("announce({count});\n").as_bytes())?;
    session.state::<Shown>().0 = count;
    if count == 1 {
        let tab = format!("{folder}/betahat-plots.html");
        write_file(&tab, include_bytes!("tab.html"))?;
        session.console.report(&format!("Plots are shown in {tab}\n"));
        session.host.view(&tab).map_err(|cause| {
            error!("cannot open a browser: {cause}").hint("open that file in one yourself")
        })?;
    }
    Ok(())
}
