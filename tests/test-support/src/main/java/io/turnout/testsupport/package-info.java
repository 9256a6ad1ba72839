/** Runs outside programs for this project's own tests and benchmarks. Not for users: see the testkit. */
@NullMarked
package io.turnout.testsupport;

import org.jspecify.annotations.NullMarked;
