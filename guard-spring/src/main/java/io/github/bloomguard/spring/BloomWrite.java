package io.github.bloomguard.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares the keys that a method inserts or changes, for guards with {@code write-hooks=application}. With database
 * hooks it does nothing. Writes through Hibernate's sessions and Spring Data's {@code save} need no annotation.
 *
 * <p>A method that writes to a table needs one for each guard on that table. Like {@code @Transactional}, it has no
 * effect on a call from within the same bean.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Repeatable(BloomWrite.List.class)
public @interface BloomWrite {

    /** The table, with or without a schema, following SQL's rules for case and quotes. */
    String table();

    /** The key's columns. */
    String[] column();

    /**
     * One SpEL expression for each column, over the parameters and {@code #result}. Each gives the value as it is bound
     * to the statement, or a collection or array with one for each row. By default the parameters, in order.
     */
    String[] key() default {};

    /** The name of the {@code DataSource} bean, where there are several. */
    String dataSource() default "";

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
    @interface List {
        BloomWrite[] value();
    }
}
