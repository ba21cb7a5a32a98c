use fgd_fixture::{Languages, Verdict, graph_of};

use super::check;
use crate::ALL;

/// The names of a template's uses that nothing is known about.
fn possible_uses(path: &str, text: &str) -> Vec<String> {
    let graph = graph_of(Languages(ALL), &format!("//- {path}\n{text}"));
    let sites = graph.file(path).unwrap().sites();
    let unknown = sites.filter(|site| site.verdict() == Verdict::Unknown);
    unknown.map(|site| site.name().to_owned()).collect()
}

#[test]
fn jinja_proves_only_its_own_macros() {
    check(
        r#"
//- shop/models.py
class Cart:
    def total(self): ...
def row(): ...
//- shop/templates/models.html
{% extends "base.html" %}                       <!-- -> external -->
{% macro row(item) -%} {{ item.total() }} {%- endmacro %} <!-- -> ? -->
{% if not(cart) %}{{ row(cart)|upper }}{% endif %} <!-- -> row; external -->
{% raw %}{{ row() }}{% endraw %} {# row() #}
<a href="{% url 'cart' %}">{% badge cart %}</a> <!-- -> external; external -->
"#,
    );
}

#[test]
fn members_are_possible_uses() {
    let django = "{% for line in cart.lines.all %}{{ line.0.price }} 'a.b' {{ 'c.d' }}";
    assert_eq!(possible_uses("a.jinja", django), ["lines", "all", "price"]);
    let go = r#"{{- range $line := .Cart.Lines }}{{ money $line.Price "a.b" 1.5 }}{{ end }}"#;
    assert_eq!(possible_uses("a.tmpl", go), ["Cart", "Lines", "Price"]);
    let thymeleaf = r#"<p title="${a.b}" th:field="*{city}">[[${owner.pets()}]]"#;
    assert_eq!(
        possible_uses("a.html", thymeleaf),
        ["city", "getCity", "isCity", "pets"]
    );
}
