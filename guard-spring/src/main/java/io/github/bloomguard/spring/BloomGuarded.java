package io.github.bloomguard.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares that when no row of a table has this key, this method finds nothing. A call with a key that is surely absent
 * is then answered after method security and validation, without reaching the cache, the transaction or the database.
 *
 * <p>On a Spring Data JPA or JDBC id lookup or derived query no attribute is needed. Any other method names its
 * {@link #table} and {@link #column}. A declaration that could give a wrong answer stops start-up.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface BloomGuarded {

    /** The table, with or without a schema, following SQL's rules for case and quotes. */
    String table() default "";

    /** The key's columns. On a derived query with several parts, this alone chooses among them. */
    String[] column() default {};

    /** One SpEL expression for each column, as in {@code @Cacheable}. By default the parameters, in order. */
    String[] key() default {};

    /**
     * Whether the method compares text without regard to letter case. An {@code IgnoreCase} finder does not need it, nor
     * does a {@code @Query} that has {@code lower}, {@code upper} or {@code ilike}.
     */
    boolean ignoreCase() default false;

    /** The name of the {@code DataSource} bean, where there are several. */
    String dataSource() default "";

    /**
     * The exception that a hand-written method throws when it finds nothing. It needs a constructor that takes no
     * argument or a message. The default stands for none.
     */
    Class<? extends Throwable> orThrow() default Throwable.class;
}
