//! Which calls narrow what follows them.

use super::check;

#[test]
fn an_assertion_is_known_by_its_import_or_its_signature_and_not_by_its_name() {
    check(
        "//- locks.ts
export class Lock { release() {} }
export class Lease extends Lock { release() {} }
//- imported.ts
import check from 'node:assert';
import { Lease, Lock } from './locks';
function end(held: Lock) {
  check.ok(held instanceof Lease);   // -> external
  held.release();                    // -> locks.ts Lease.release
}
function hidden(held: Lock, check: (holds: boolean) => void) {
  check(held instanceof Lease);      // -> value
  held.release();                    // -> locks.ts Lock.release
}
//- namesake.ts
import { Lease, Lock } from './locks';
function invariant(holds: boolean) {}
function end(held: Lock) {
  invariant(held instanceof Lease);  // -> invariant
  held.release();                    // -> locks.ts Lock.release
}
",
    );
}
