use fgd_fixture::check_calls;

use super::PYTHON;

#[test]
fn a_class_that_is_passed_decides_the_result() {
    check_calls(
        PYTHON,
        r#"
//- db.py
class Results:
    def __init__(self, model):
        self.model = model
    def __iter__(self):
        yield self.model()      # -> value

def fetch(model):
    return Results(model)       # -> db.py Results
//- app.py
from db import fetch
class Album:
    def store(self): ...
class Track:
    def store(self): ...

def save(anything):
    for album in fetch(Album):  # -> db.py fetch
        album.store()           # -> app.py Album.store
    tracks = fetch(Track)       # -> db.py fetch
    listed = list(tracks)       # -> external
    listed[0].store()           # -> app.py Track.store
    for other in fetch(anything):   # -> db.py fetch
        other.store()           # -> ?
"#,
    );
}

#[test]
fn subclasses_complete_their_base() {
    check_calls(
        PYTHON,
        r#"
//- base.py
class Saving:
    store = None
    def save(self):
        self.validate()     # -> forms.py Signup.validate
        self.render()       # -> ?
        self.store.write()  # -> forms.py Disk.write
//- forms.py
from base import Saving
class Disk:
    def write(self): ...
class Signup(Saving):
    store = Disk()          # -> forms.py Disk
    def validate(self): ...
    def render(self): ...
class Login(Saving):
    def render(self): ...
class Token:
    def validate(self): ...
"#,
    );
}
