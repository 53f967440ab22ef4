/** What an application uses: the annotation and the bean that reports on guards. The packages below are internal. */
@NullMarked
package io.github.bloomguard.spring;

import org.jspecify.annotations.NullMarked;
