use super::check;

#[test]
fn each_kind_of_build_file_names_source_roots() {
    let builds = [
        "pyproject.toml\n[tool.setuptools.packages.find]\nwhere = ['code']",
        "pyproject.toml\n[tool.poetry]\npackages = [{ include = 'shop', from = 'code' }]",
        "pyproject.toml\n[tool.hatch.build.targets.wheel]\npackages = ['code/shop']",
        "pyproject.toml\n[tool.setuptools.package-dir]\nshop = 'code/shop'",
        "setup.cfg\n[options]\npackage_dir =\n    =code",
        "pytest.ini\n[pytest]\n# Not installed.\npythonpath = . code",
        "pyrightconfig.json\n{ \"extraPaths\": [\"code\"] }",
        "setup.py\nsetup(name='shop', package_dir={'': 'code'})  # -> ?",
    ];
    for build in builds {
        check(&format!(
            "
//- {build}
//- code/__init__.py
//- code/shop/cart.py
def total(): ...
//- tests/test_cart.py
from shop.cart import total
total()  # -> code/shop/cart.py total
"
        ));
    }
}

#[test]
fn a_namespace_package_is_spread_over_distributions() {
    check(
        r#"
//- api/pyproject.toml
//- api/src/acme/api/users.py
import acme.api.users
import acme.core.ids
from acme import core
def create(): ...
acme.core.ids.new()         # -> core/src/acme/core/ids.py new
core.ids.new()              # -> core/src/acme/core/ids.py new
acme.api.users.create()     # -> create
//- core/pyproject.toml
//- core/src/acme/core/ids.py
def new(): ...
"#,
    );
}

#[test]
fn of_two_packages_of_one_name_only_a_required_one_is_proved() {
    check(
        r#"
//- new/pyproject.toml
project.name = "Store-New"
//- new/store/__init__.py
def load(): ...
//- old/pyproject.toml
project.name = "store-old"
//- old/store/__init__.py
def load(): ...
//- report/pyproject.toml
project.dependencies = ["store.new[fast] >= 1"]
//- report/main.py
import store
store.load()    # -> new/store/__init__.py load
//- tool/main.py
import store
store.load()    # -> ?
"#,
    );
}

#[test]
fn only_a_script_sees_its_neighbour_before_the_standard_library() {
    check(
        r#"
//- tools/code.py
def run(): ...
//- tools/time.py
def run(): ...
//- tools/main.py
import code, time
if __name__ == "__main__":
    code.run()  # -> tools/code.py run
    time.run()  # -> external
//- tools/helper.py
import code
code.run()      # -> ?
//- src/shop/code.py
def run(): ...
//- src/shop/cart.py
import code
code.run()      # -> external
"#,
    );
}

#[test]
fn a_folder_or_the_file_itself_does_not_hide_an_installed_package() {
    check(
        r#"
//- alembic/env.py
from alembic import op
op.execute()    # -> likely external
//- app/celery.py
from celery import start
start()         # -> external
//- app/tasks.py
def send(): ...
//- main.py
from app import tasks
tasks.send()    # -> app/tasks.py send
"#,
    );
}
