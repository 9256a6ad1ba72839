/**
 * Axxon PSIM's events over AMQP: {@link io.turnout.integrations.psim.PsimClient} for a third party, and
 * {@link io.turnout.integrations.psim.PsimCore} for the side of a core.
 */
@NullMarked
package io.turnout.integrations.psim;

import org.jspecify.annotations.NullMarked;
