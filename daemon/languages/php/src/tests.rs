use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const PHP: Languages = Languages(&[&crate::Php]);

const SHOP: &str = r#"
//- src/Store/Basket.php
<?php
namespace Shop\Store;

trait Logs {
    function log() {}
}
class Base {
    function log() {}
    function __construct() {}
    static function open(): static { return new static(); } // -> Base
}
class Item {
    function price() {}
}
class Basket extends Base {
    use Logs;
    const LIMIT = 3;
    /** @var array<string, Item> */
    private $items;
    function __construct(private ?Item $gift = null) {
        parent::__construct();                    // -> Base::__construct
    }
    function price() {
        $this->log();                             // -> Logs::log
        $this->gift?->price();                    // -> Item::price
        foreach ($this->items as $name => $item) {
            $item->price();                       // -> Item::price
        }
        array_map(fn ($item) => $item->price(), $this->items); // -> external; Item::price
    }
}
function discount() {}
//- src/Other/Basket.php
<?php
namespace Shop\Other;
class Basket {
    function price() {}
}
//- index.php
<?php
namespace Shop;
use Shop\Store\{Basket, Item as Thing};
use function Shop\Store\discount;
use Vendor\Mailer;

/** @param Thing[] $things */
function pay($things, $anything, Mailer $mailer) {
    $basket = new Basket();                       // -> src/Store/Basket.php Basket
    $basket->price();                             // -> src/Store/Basket.php Basket::price
    Basket::open()->price();                      // -> src/Store/Basket.php Base::open; src/Store/Basket.php Basket::price
    (new Other\Basket)->price();                  // -> src/Other/Basket.php Basket; src/Other/Basket.php Basket::price
    $things[0]->price();                          // -> src/Store/Basket.php Item::price
    $anything->price();                           // -> ?
    if ($anything instanceof \Shop\Other\Basket) {
        $anything->price();                       // -> src/Other/Basket.php Basket::price
    }
    $mailer->price();                             // -> external
    discount();                                   // -> src/Store/Basket.php discount
    return Basket::LIMIT;                         // ~> src/Store/Basket.php Basket::LIMIT
}
"#;

#[test]
fn namespaces_traits_and_docblocks() {
    check_calls(PHP, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(PHP, SHOP);
}

#[test]
fn several_namespaces_in_one_file_and_templates() {
    check_calls(
        PHP,
        r#"
//- all.php
<?php
namespace A { class Job { function run() {} } }
namespace B {
    class Job { function run() {} }
    /** @template T */
    class Queue { /** @return T */ function pop() {} }
    /** @extends Queue<\A\Job> */
    class Jobs extends Queue {}
    interface Source { /** @return Job[] */ function all(): array; }
    class Table implements Source { function all(): array {} }
    function work(Table $table, Jobs $jobs, Job $job) {
        $jobs->pop()->run();   // -> Queue::pop; Job::run:2
        $table->all()[0]->run(); // -> Table::all; Job::run:4
        $job->run();           // -> Job::run:4
    }
}
"#,
    );
}

#[test]
fn imports_and_tests_are_recognised() {
    let graph = graph_of(
        PHP,
        "//- lib/a.php\n<?php\n//- ATest.php\n<?php\nrequire __DIR__ . '/lib/a.php';\n\
         class ATest extends TestCase {\nfunction testA() {} }\n",
    );
    assert_eq!(
        outline(&graph, "ATest.php"),
        ["class ATest 3-4 test", "method ATest::testA 4-4 test"]
    );
    assert_eq!(
        graph.file("ATest.php").unwrap().imports()[0].target.path(),
        "lib/a.php"
    );
}

#[test]
fn letter_case_trait_rules_and_documented_members() {
    check_calls(
        PHP,
        r#"
//- Store.php
<?php
namespace Shop;
class Store { function price() {} }
//- Store/Item.php
<?php
namespace Shop\Store;
class Item { function getPrice() {} function price() {} }
//- app.php
<?php
namespace Shop;
trait Loud { function say() {} }
trait Quiet { function say() {} }
/**
 * @method static Store\Item first(int $skip = 0)
 * @mixin Store
 */
class Shelf {
    use Loud, Quiet { Quiet::say insteadof Loud; Loud::say as shout; }
}
/** @return mixed|Store */
function service($name) { return new Store; }   // -> Store.php Store
function run(Store\Item $item, Shelf $shelf, $a, $b, $c) {
    $item->GETPRICE();                // -> Store/Item.php Item::getPrice
    new SHELF();                      // -> Shelf
    $shelf->say();                    // -> Quiet::say
    $shelf->shout();                  // -> Loud::say
    $shelf->price();                  // -> Store.php Store::price
    Shelf::first()->price();          // -> Shelf::first; Store/Item.php Item::price
    service('a')->price();            // -> service; ?
    /** @var Store $a */
    $a->price();                      // -> Store.php Store::price
    /** @var Store $a */
    $other = $b;
    $other->price();                  // -> ?
    if ($c instanceof Store\Item || $c instanceof Loud) {
        $c->say();                    // -> Loud::say
    }
    assert($b instanceof Store\Item);
    $b->price();                      // -> Store/Item.php Item::price
    (match ($c) { 1 => $item, default => null })->price(); // -> Store/Item.php Item::price
}
"#,
    );
}

#[test]
fn attributes_and_pest_mark_tests() {
    let source = "//- a.php\n<?php\nclass Sums {\n#[Test]\nfunction adds() {} }\n\
         it('adds up', function () {});\n";
    let expected = [
        "class Sums 2-4",
        "method Sums::adds 3-4 test",
        "function adds up 5-5 test",
    ];
    assert_eq!(outline(&graph_of(PHP, source), "a.php"), expected);
}

#[test]
fn an_unrelated_object_overrules_a_stale_docblock() {
    check_calls(
        PHP,
        r#"
//- a.php
<?php
class Filter { function run() {} }
class Strict extends Filter { function run() {} }
class Legacy { function run() {} }
class Search {
    /** @var Filter */
    private $stale;
    /** @var Filter */
    private $wide;
    function __construct() {
        $this->stale = new Legacy();  // -> Legacy
        $this->wide = new Strict();   // -> Strict
    }
    function go() {
        $this->stale->run();          // -> Legacy::run
        $this->wide->run();           // -> Filter::run
    }
}
"#,
    );
}

#[test]
fn only_laravels_app_makes_the_class_that_it_is_given() {
    for (package, target) in [("laravel/framework", "Cart::total"), ("slim/slim", "?")] {
        let fixture = format!(
            r#"
//- composer.json
{{ "require": {{ "{package}": "*" }} }}
//- shop.php
<?php
class Cart {{ function total() {{}} }}
app(Cart::class)->total();    // -> external; {target}
"#
        );
        check_calls(PHP, &fixture);
    }
}
