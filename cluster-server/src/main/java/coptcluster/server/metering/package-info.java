/** How long each user holds tokens. Internal: it may change in any release. */
@NullMarked
package coptcluster.server.metering;

import org.jspecify.annotations.NullMarked;
