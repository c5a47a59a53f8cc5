/**
 * Deploying and undeploying. A member inspects the jar, {@link dev.jetlane.cluster.deploy.Admission} decides, and one
 * change of the control state records all of its units or none. The supervisor does the rest.
 */
@NullMarked
package dev.jetlane.cluster.deploy;

import org.jspecify.annotations.NullMarked;
