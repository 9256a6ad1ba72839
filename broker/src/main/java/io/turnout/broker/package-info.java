/** Users, their permissions, and the hooks that an application can put in front of the wire protocols. */
@NullMarked
package io.turnout.broker;

import org.jspecify.annotations.NullMarked;
