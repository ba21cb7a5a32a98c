//! `fgd changes --tests`.

use serde_json::json;

use super::{SHOP, committed, rows};
use crate::support::Run;

/// Changes the `0` after `return` in app.py, in a project that also has a test of something else.
fn after_edit(fixture: &str, switches: &[&str]) -> Run {
    let unrelated = "//- tests/test_unrelated.py\ndef test_sum():\n    assert 1 + 1 == 2\n";
    let (fgd, project, _mcp) = committed(&format!("{fixture}{unrelated}"));
    project.replace("app.py", "return 0", "return 1");
    fgd.try_run_in(
        project.root(),
        &[&["changes", "--tests"], switches].concat(),
    )
}

#[test]
fn a_test_is_found_by_every_way_that_code_gets_run() {
    let cases = [
        // A call whose receiver is unknown.
        "class Cart:\n    def total(self):\n        return 0\ndef entry(cart):\n    cart.total()",
        // A function value.
        "def total():\n    return 0\nSTEPS = [total]\ndef entry():\n    STEPS[0]()",
        // A property.
        "class Cart:\n    @property\n    def total(self):\n        return 0\ndef entry(cart):\n    cart.total",
        // A hook of the language, and one of a library.
        "class Cart:\n    def __len__(self):\n        return 0\ndef entry():\n    len(Cart())",
        "import lib\nclass Form(lib.Form):\n    def clean(self):\n        return 0\ndef entry():\n    Form().submit()",
        // A decorator's wrapper.
        "def cached(run):\n    def wrapper():\n        return 0\n    return wrapper\n@cached\ndef entry(): ...",
        // Code that runs on import.
        "def setup():\n    return 0\nsetup()\ndef entry(): ...",
    ];
    let test = "//- tests/test_entry.py\nfrom app import entry\ndef test_entry():\n    entry()\n";
    for case in cases {
        let run = after_edit(&format!("//- app.py\n{case}\n{test}"), &[]);
        assert_eq!(run.stdout, "tests/test_entry.py\n", "{case}");
    }
}

#[test]
fn only_files_with_tests_are_printed_and_the_nearest_first() {
    let run = after_edit(
        "//- app.py\ndef total():\n    return 0\ndef checkout():\n    total()\n\
         //- routes.py\nfrom app import total\ndef test_email():\n    total()\n\
         //- checks/conftest.py\nfrom app import total\ndef cart():\n    return total()\n\
         //- checks/test_fixture.py\ndef test_cart(cart): ...\n\
         //- tests/test_far.py\nfrom app import checkout\ndef test_it():\n    checkout()\n\
         //- tests/test_near by.py\nfrom app import total\ndef test_it():\n    total()\n",
        &["-0"],
    );
    assert_eq!(
        run.stdout,
        "tests/test_near by.py\0tests/test_far.py\0checks/test_fixture.py\0"
    );
    assert!(
        run.stderr.contains("no known caller: routes.py#test_email"),
        "{run:?}"
    );
}

#[test]
fn an_edit_to_a_file_that_is_no_code_cannot_be_bounded() {
    let (fgd, project, _mcp) = committed(SHOP);
    project.write("README.md", "words\n");
    assert_eq!(
        fgd.try_run_in(project.root(), &["changes", "--tests"])
            .stderr,
        ""
    );
    project.write("prices.json", "{}\n");
    let run = fgd.try_run_in(project.root(), &["changes", "--tests"]);
    assert!(
        run.stderr
            .contains("any test may depend on these, which are no code: prices.json")
    );
}

#[test]
fn the_count_of_tests_is_that_of_the_list() {
    let (fgd, project, _mcp) = committed(SHOP);
    project.append("tests/test_cart.py", "print('loaded')\n");
    project.replace("shop/pricing.py", ", 2)", ", 3)");
    let answer = fgd.mcp(project.root()).answer("changes", json!({}));
    assert!(
        answer.contains("1 test file to run\ntests/test_cart.py  (whole file)"),
        "{answer}"
    );
}

#[test]
fn a_request_selects_its_test_and_is_reported_when_its_route_goes() {
    let (fgd, project, mut mcp) = committed(
        "//- app.py\nfrom flask import Flask\napp = Flask(__name__)\n\
         @app.route('/items')\ndef items():\n    return 'none'\n\
         //- tests/test_items.py\nfrom app import app\n\
         def test_items():\n    app.test_client().get('/items')\n",
    );
    let selected = || fgd.run_in(project.root(), &["changes", "--tests"]);
    project.replace("app.py", "none", "some");
    assert_eq!(selected(), "tests/test_items.py\n");

    project.replace("app.py", "/items", "/things");
    let changes = mcp.json("changes", json!({}));
    assert_eq!(
        rows(&changes["may_be_broken"], &["problem", "file", "line"]),
        ["route tests/test_items.py 3"]
    );
    assert_eq!(selected(), "tests/test_items.py\n");
}

#[test]
fn a_python_test_behind_two_guesses_is_named_and_not_selected() {
    let run = after_edit(
        "//- app.py\nclass Cart:\n    def total(self):\n        return 0\n\
         class Till:\n    def ring(self, cart):\n        cart.total()\n\
         def serve(till):\n    till.ring(None)\n\
         //- tests/test_near.py\nfrom app import Till\ndef test_it():\n    Till.ring(None, None)\n\
         //- tests/test_far.py\nfrom app import serve\ndef test_it():\n    serve(None)\n",
        &[],
    );
    assert_eq!(run.stdout, "tests/test_near.py\n");
    assert!(
        run.stderr.contains("leads to them: tests/test_far.py"),
        "{run:?}"
    );
}

#[test]
fn a_python_module_selects_the_test_that_is_named_after_it() {
    let run = after_edit(
        "//- app.py\ndef plugin():\n    return 0\n\
         //- tests/test_app.py\ndef test_it():\n    __import__('app')\n",
        &[],
    );
    assert_eq!(run.stdout, "tests/test_app.py\n");
}

#[test]
fn a_patch_of_a_renamed_function_is_broken_unless_it_creates_it() {
    let (fgd, project, _mcp) = committed(
        "//- mail.py\ndef send(): ...\n\
         //- test_mail.py\nfrom unittest.mock import patch\n\
         def test_plain():\n    patch('mail.send')\n\
         def test_created():\n    patch('mail.send', create=True)\n",
    );
    project.replace("mail.py", "def send", "def deliver");
    let run = fgd.try_run_in(project.root(), &["changes", "--json"]);
    let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let broken = answer["broken"].as_array().unwrap();
    assert_eq!(broken.len(), 1, "{answer}");
    assert_eq!(broken[0]["line"], 3, "{answer}");
}

#[test]
fn of_the_tests_of_one_router_only_those_that_request_the_handler_are_selected() {
    let client = "from app import app\ndef test_page():\n    app.test_client()";
    let fixture = format!(
        "//- app.py\nfrom flask import Flask\napp = Flask(__name__)\n\
         def stock():\n    return 0\ndef health(): ...\n\
         app.add_url_rule('/stock', view_func=stock)\n\
         app.add_url_rule('/health', view_func=health)\n\
         //- tests/test_stock.py\n{client}.get('/stock')\n\
         //- tests/test_health.py\n{client}.get('/health')\n"
    );
    assert_eq!(after_edit(&fixture, &[]).stdout, "tests/test_stock.py\n");
}

/// The tests that are selected once `old` has become `new` in the file at `path`.
fn selected_after(fixture: &str, path: &str, old: &str, new: &str) -> String {
    let (fgd, project, _mcp) = committed(fixture);
    project.replace(path, old, new);
    fgd.try_run_in(project.root(), &["changes", "--tests"])
        .stdout
}

#[test]
fn a_file_selects_the_tests_that_are_named_after_it_in_any_language() {
    let go = "//- go.mod\nmodule shop\n//- cart/cart.go\npackage cart\n// more\n\
        //- cart/cart_test.go\npackage cart\nfunc TestNothing() {}\n\
        //- till/cart_test.go\npackage till\nfunc TestNothing() {}\n";
    assert_eq!(
        selected_after(go, "cart/cart.go", "// more", "func Total() {}"),
        "cart/cart_test.go\n"
    );
    let test = "class Checks { [Fact] void Runs() {} }";
    let csharp = format!(
        "//- src/Cart.cs\nclass Cart {{ int Total() => 0; }}\n\
         //- tests/CartTests/Adding.cs\n{test}\n//- tests/TillTests/Adding.cs\n{test}\n"
    );
    assert_eq!(
        selected_after(&csharp, "src/Cart.cs", "0", "1"),
        "tests/CartTests/Adding.cs\n"
    );
}

const RAILS: &str = "//- config/routes.rb\nget '/a', to: 'quotes#show'\nget '/b', to: 'pages#show'\n\
    //- app/controllers/quotes_controller.rb\nclass QuotesController\n  before_action :sign_in\n\
    def show; end\n  def sign_in; 0; end\nend\n\
    //- app/controllers/pages_controller.rb\nclass PagesController\n  def show; 0; end\nend\n\
    //- spec/a_spec.rb\nit 'shows' do\n  get '/a'\nend\n\
    //- spec/b_spec.rb\nit 'shows' do\n  get '/b'\nend\n";

#[test]
fn a_filter_selects_the_tests_that_request_the_actions_of_its_controller() {
    let selected = selected_after(RAILS, "app/controllers/quotes_controller.rb", "0", "1");
    assert_eq!(selected, "spec/a_spec.rb\n");
}

#[test]
fn a_removed_action_selects_the_tests_that_requested_it() {
    let path = "app/controllers/pages_controller.rb";
    assert_eq!(
        selected_after(RAILS, path, "  def show; 0; end\n", ""),
        "spec/b_spec.rb\n"
    );
}

#[test]
fn an_edit_among_the_routes_selects_the_tests_that_request_any_of_them() {
    let selected = selected_after(RAILS, "config/routes.rb", "'/a',", "'/a', format: false,");
    assert_eq!(selected, "spec/a_spec.rb\nspec/b_spec.rb\n");
}

#[test]
fn what_the_framework_constructs_for_a_handler_selects_its_requests() {
    let spring = "//- src/Visits.java\nimport org.springframework.web.bind.annotation.*;\n\
        class Visits { Visits() { int size = 0; } @PostMapping(\"/visits\") void book(Form form) {} }\n\
        //- src/Form.java\nclass Form { @Size(max = 8) String name; }\n\
        //- test/Booking.java\nclass Booking { @Test void books() { post(\"/visits\"); } }\n";
    assert_eq!(
        selected_after(spring, "src/Visits.java", "0", "1"),
        "test/Booking.java\n"
    );
    assert_eq!(
        selected_after(spring, "src/Form.java", "8", "9"),
        "test/Booking.java\n"
    );
}

#[test]
fn an_import_that_names_another_class_selects_the_tests_of_its_users() {
    let java = "//- src/Till.java\nimport old.money.Price;\n\
        class Till { Object ring() { return new Price(); } void open() {} }\n\
        //- test/Ringing.java\nclass Ringing { @Test void rings(Till till) { till.ring(); } }\n\
        //- test/Opening.java\nclass Opening { @Test void opens(Till till) { till.open(); } }\n";
    assert_eq!(
        selected_after(java, "src/Till.java", "old.", "modern."),
        "test/Ringing.java\n"
    );
}

#[test]
fn a_link_or_a_namesake_of_an_action_selects_only_the_tests_that_may_follow_it() {
    let rails = "//- config/routes.rb\nresources :quotes\nget '/home', to: 'pages#home'\n\
        //- app/controllers/quotes_controller.rb\nclass QuotesController\n  def create; 0; end\nend\n\
        //- app/controllers/pages_controller.rb\nclass PagesController\n  def home; end\nend\n\
        //- app/views/pages/home.html.erb\n<%= link_to 'New', quotes_path %>\n\
        //- app/models/mail.rb\nclass Mail\n  def self.link = quotes_url\n  def self.deliver = link\nend\n\
        //- spec/home_spec.rb\nit 'clicks' do\n  visit '/home'\nend\n\
        //- spec/sending_spec.rb\nit 'sends' do\n  create(:user)\n  Mail.deliver\nend\n";
    let selected = selected_after(rails, "app/controllers/quotes_controller.rb", "0", "1");
    assert_eq!(selected, "spec/home_spec.rb\n");
}

#[test]
fn a_method_that_the_product_calls_does_not_select_every_test_of_its_model() {
    let rails = "//- app/user.rb\nclass User < ActiveRecord::Base\n  def score; 0; end\n\
        def rank = score\n  def to_param; 2; end\nend\n\
        //- app/board.rb\nclass Board\n  def self.top = User.new.rank\nend\n\
        //- spec/top_spec.rb\nit 'ranks' do\n  Board.top\nend\n\
        //- spec/other_spec.rb\nit 'exists' do\n  User.new\nend\n";
    assert_eq!(
        selected_after(rails, "app/user.rb", "0", "1"),
        "spec/top_spec.rb\n"
    );
    assert!(selected_after(rails, "app/user.rb", "2", "3").contains("other_spec"));
}
