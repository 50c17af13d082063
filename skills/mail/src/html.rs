//! HTML as plain text.

use html2text::render::TrivialDecorator;
use html2text::{Element, RcDom};

/// So wide that no paragraph is broken.
const WIDTH: usize = 100_000;

/// Each cell of a table gets a line of its own. With `lists_links`, a list at the end tells where the links lead.
pub fn as_text(html: &str, lists_links: bool) -> String {
    let settings = html2text::config::with_decorator(TrivialDecorator::new()).raw_mode(true);
    let settings = settings.allow_width_overflow().unicode_strikeout(false).link_footnotes(lists_links);
    let render = || {
        let document = settings.parse_html(html.as_bytes())?;
        drop_layout(&document);
        settings.render_to_string(settings.dom_to_render_tree(&document)?, WIDTH)
    };
    render().unwrap_or_else(|_| html.to_owned())
}

/// The renderer trusts numbers such as `colspan`, so any sender could make it overflow.
fn drop_layout(document: &RcDom) {
    let mut unvisited = vec![document.document.clone()];
    while let Some(node) = unvisited.pop() {
        if let Element { attrs, .. } = &node.data {
            attrs.borrow_mut().retain(|attribute| ["href", "src", "alt"].contains(&&*attribute.name.local));
        }
        unvisited.extend(node.children.borrow().iter().cloned());
    }
}
