/** What an index holds for a JSON row, and how a query by indexed fields is answered. Pure logic, which the test kit runs too. */
@NullMarked
package dev.jetlane.binding.index;

import org.jspecify.annotations.NullMarked;
