/** Where a repository may not return null, in the words of both Spring Data 3 and 4. */
@org.jspecify.annotations.NullMarked
@org.springframework.lang.NonNullApi
package io.github.bloomguard.spring.strict;
