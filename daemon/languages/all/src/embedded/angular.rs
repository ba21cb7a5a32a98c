use super::check;

#[test]
fn a_template_file_belongs_to_the_class_that_names_it() {
    check(
        r#"
//- cart.ts
export class Line { price() {} }
export class Service { lines: Line[]; clear() {} }
//- page.ts
import { Component } from "@angular/core";
import { Line, Service } from "./cart";
@Component({ templateUrl: "./views/basket.html" })     // -> external; views/basket.html basket
export class Page {
  constructor(public cart: Service) {}
  clear() {}
  date() {}
  first(): Line {}
  line() {}
}
//- views/basket.ts
export class Basket { clear() {} }
//- views/basket.html
<p (click)="clear(); cart.clear()" title="clear()">    <!-- -> page.ts Page.clear; cart.ts Service.clear -->
<i *ngFor="let line of cart.lines; trackBy: clear">    <!-- ~> page.ts Page.clear -->
  {{ line.price() | date: first() }}                   <!-- -> cart.ts Line.price; external; page.ts Page.first -->
</i>
{{ line() }}                                           <!-- -> page.ts Page.line -->
@if (first(); as top) {                                <!-- -> page.ts Page.first -->
  <b [title]="(top | async)?.price() || top.price()"></b> <!-- -> external; ?; cart.ts Line.price -->
} @else {
  @for (line of cart.lines; track line.price()) {      <!-- -> cart.ts Line.price -->
    @let same = line;
    <app-row [line]="same.price()" />                  <!-- -> external; cart.ts Line.price -->
  }
}
{{ line() }} me@example.com                            <!-- -> page.ts Page.line -->
"#,
    );
}

#[test]
fn each_inline_template_has_its_own_class() {
    check(
        r#"
//- clock.ts
import { Component } from "@angular/core";
import { Component as Other } from "other";
function stop() {}
@Component({ template: `<b (click)="restart()"></b>` })  // -> external; Face.restart
export class Face { restart() {} }
@Component({ template: '{{ restart() }} {{ stop() }}' }) // -> external; Timer.restart; ?
class Timer { restart() {} }
@Other({ template: `{{ restart() }}` })                // -> external
export class Plain { restart() {} }
"#,
    );
}
