//! Finds the tables to which the page gave other rows or columns.

use crate::book::align::{Author, Change, Link};
use crate::book::dom::{Element, ElementId};
use crate::book::drift::Comparison;
use crate::book::format::passage::Outline;
use std::collections::{BTreeMap, HashMap};

/// A table that both files have.
pub struct Table {
    pub in_readme: ElementId,
    pub in_page: ElementId,
    pub links: Vec<CellLink>,
}

/// A link, less any end of it that lies outside the table.
pub struct CellLink {
    pub link: Link,
    pub in_readme: Option<usize>,
    pub in_page: Option<usize>,
}

pub fn is_cell(element: &Element) -> bool {
    element.tag == "td" || element.tag == "th"
}

/// The table of which the passage is a cell.
fn table_of(outline: &Outline<'_>, passage: Option<usize>) -> Option<ElementId> {
    let holder = outline.holder(&outline[passage?]);
    let table = holder.ancestors().find(|outer| outer.tag == "table")?;
    is_cell(&holder).then(|| table.id())
}

/// The tables in which the page added, removed or moved cells.
pub fn with_other_cells(comparison: &Comparison<'_>, links: &[Link]) -> Vec<Table> {
    let tables_of = |link: &Link| {
        let in_readme = table_of(&comparison.readme, link.change.readme());
        (in_readme, table_of(&comparison.page, link.change.page()))
    };
    let mut by_readme_table = BTreeMap::new();
    let mut readme_table_of = HashMap::new();
    for link in links {
        if let (Some(in_readme), Some(in_page)) = tables_of(link)
            && !matches!(link.change, Change::Moved { .. })
            && !by_readme_table.contains_key(&in_readme)
            && !readme_table_of.contains_key(&in_page)
        {
            let table = Table {
                in_readme,
                in_page,
                links: Vec::new(),
            };
            by_readme_table.insert(in_readme, table);
            readme_table_of.insert(in_page, in_readme);
        }
    }
    for &link in links {
        let (from, to) = tables_of(&link);
        let to = to.and_then(|in_page| readme_table_of.get(&in_page).copied());
        let other = to.filter(|_| to != from);
        for id in [from, other].into_iter().flatten() {
            if let Some(table) = by_readme_table.get_mut(&id) {
                table.links.push(CellLink {
                    in_readme: link.change.readme().filter(|_| from == Some(id)),
                    in_page: link.change.page().filter(|_| to == Some(id)),
                    link,
                });
            }
        }
    }
    let tables = by_readme_table.into_values();
    tables.filter(Table::has_other_cells).collect()
}

impl Table {
    fn has_other_cells(&self) -> bool {
        self.links.iter().any(|CellLink { link, .. }| {
            link.author == Author::Page && !matches!(link.change, Change::Edited { .. })
        })
    }

    pub fn is_changed_in_readme(&self) -> bool {
        let mut links = self.links.iter();
        links.any(|cell| cell.link.author == Author::Readme)
    }
}
