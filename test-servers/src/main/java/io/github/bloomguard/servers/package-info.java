/** Throwaway servers on the loopback interface, started from the programs installed on the machine. */
@NullMarked
package io.github.bloomguard.servers;

import org.jspecify.annotations.NullMarked;
