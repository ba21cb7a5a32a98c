use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const GO: Languages = Languages(&[&crate::Go]);

const SHOP: &str = r#"
//- go.mod
module example.org/shop // the main module

replace example.org/tax => ./third/tax
//- third/tax/rate.go
package taxes

func Rate() int { return 0 }
//- store/basket.go
package store

type Priced interface {
	Price() int
}

type Item struct{ Name string }

func (i Item) Price() int { return 1 }

type Basket struct {
	*Item
	Lines  []Item
	ByName map[string]*Item
	OnPay  func() *Item
}

func Open() (*Basket, error) { return nil, nil }
//- store/quote.go
package store

type Quote struct{}

func (q *Quote) Price() int { return 2 }

func (b *Basket) Empty() { b.Price() } // -> store/basket.go Item.Price
//- main.go
package main

import (
	"fmt"

	st "example.org/shop/store"
	"example.org/tax"
	"github.com/other/go-store/v2"
)

func pay(priced st.Priced, anything any, quotes chan st.Quote) {
	basket, _ := st.Open()    // -> store/basket.go Open
	basket.Price()            // -> store/basket.go Item.Price
	basket.Item.Price()       // -> store/basket.go Item.Price
	basket.Empty()            // -> store/quote.go Basket.Empty
	basket.OnPay().Price()    // -> value; store/basket.go Item.Price
	priced.Price()            // -> store/basket.go Priced.Price
	for _, line := range basket.Lines {
		line.Price()          // -> store/basket.go Item.Price
	}
	if item, ok := basket.ByName["tea"]; ok {
		item.Price()          // -> store/basket.go Item.Price
	}
	(<-quotes).Price()        // -> store/quote.go Quote.Price
	switch value := anything.(type) {
	case *st.Quote:
		value.Price()         // -> store/quote.go Quote.Price
	}
	_ = st.Item{Name: "tea"}  // ~> store/basket.go Item.Name
	fmt.Println(taxes.Rate()) // -> external; third/tax/rate.go Rate
	store.Open()              // -> external
}
"#;

#[test]
fn packages_embedding_and_containers() {
    check_calls(GO, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(GO, SHOP);
}

#[test]
fn generics_and_named_types() {
    check_calls(
        GO,
        r#"
//- list.go
package list

type Job struct{}
func (Job) Run() {}
type Task struct{}
func (Task) Run() {}

type List[T any] struct{ items []T }
func (l *List[E]) First() E { return l.items[0] }
func Last[T any](items []T) T { return items[0] }
func Zero[T any]() (zero T) { return }
type Jobs []Job
type Maker func() Task
var fresh = func() Task { return Task{} }

const (
	Low Level = iota
	High
)
type Level int
func (Level) String() string { return "" }

func use(jobs List[Job], tasks []Task, named Jobs, maker Maker) {
	jobs.First().Run()     // -> List.First; Job.Run
	Last(tasks).Run()      // -> Last; Task.Run
	Zero[Job]().Run()      // -> Zero; Job.Run
	named[0].Run()         // -> Job.Run
	maker().Run()          // -> value; Task.Run
	fresh().Run()          // -> fresh; Task.Run
	new(Task).Run()        // -> external; Task.Run
	High.String()          // -> Level.String
	Level(2).String()      // -> Level; Level.String
	Last := func() {}
	Last()                 // -> value
}
"#,
    );
}

#[test]
fn a_twin_for_the_same_platform_is_preferred() {
    let twins = r#"
//- a_windows.go
package disk
func free() int { return 0 }
func onWindows() { free() } // -> free
//- b.go
//go:build !windows

package disk
func free() int { return 1 }
//- use.go
package disk
func report() { free() } // -> b.go free
"#;
    check_calls(GO, twins);
    let graph = graph_of(GO, twins);
    let callers: Vec<_> = graph.symbols_named("free")[0]
        .incoming()
        .iter()
        .map(|edge| edge.site.owner().name())
        .collect();
    assert_eq!(callers, ["onWindows", "report"]);
}

#[test]
fn a_type_implements_the_interfaces_whose_methods_it_has() {
    let graph = graph_of(GO, SHOP);
    let price = graph
        .symbols_named("Price")
        .into_iter()
        .find(|method| method.qualified_name() == "Priced.Price")
        .unwrap();
    let names: Vec<_> = price
        .overriders()
        .iter()
        .map(|method| method.qualified_name())
        .collect();
    assert_eq!(names, ["Item.Price", "Quote.Price"]);
}

#[test]
fn tests_are_recognised() {
    let graph = graph_of(
        GO,
        "//- a_test.go\npackage a\nfunc TestPay(t *testing.T) {\n}\nfunc Testable() {}\n",
    );
    assert_eq!(
        outline(&graph, "a_test.go"),
        ["function TestPay 2-3 test", "function Testable 4-4"]
    );
}

#[test]
fn types_pass_through_standard_generics() {
    check_calls(
        GO,
        r#"
//- fault.go
package fault

import (
	"errors"
	"slices"
)

type Fault struct{}
type Hint struct{}

func (*Fault) Show() {}
func (Hint) Show()   {}

func report(err error, hints []Hint) {
	fault, _ := errors.AsType[*Fault](err)          // -> external
	fault.Show()                                    // -> Fault.Show
	for _, hint := range slices.Backward(hints) {   // -> external
		hint.Show()                                 // -> Hint.Show
	}
}
"#,
    );
}

#[test]
fn a_closure_does_not_see_a_later_local() {
    check_calls(
        GO,
        r#"
//- shop.go
package shop
func helper() {}
func run() {
    later := func() {
        helper()        // -> helper
    }
    helper := 1
    _, _ = later, helper
}
"#,
    );
}
