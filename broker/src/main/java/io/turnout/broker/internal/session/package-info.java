/** What one client does: declaring, publishing, confirms, acknowledgements and transactions. The event loop owns it all. */
@NullMarked
package io.turnout.broker.internal.session;

import org.jspecify.annotations.NullMarked;
