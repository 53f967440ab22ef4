package io.github.bloomguard.spring.source;

import io.github.bloomguard.GuardException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** Chooses among the application's {@link DataSource} beans, and never by guessing: {@code @Primary} does not count. */
public final class Sources {
    private final ListableBeanFactory beans;
    private final Map<String, DataSource> byName;

    public Sources(ListableBeanFactory beans) {
        this.beans = beans;
        this.byName = new TreeMap<>(BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, DataSource.class));
    }

    /**
     * Finds the data source that a method reads.
     *
     * @param name the bean that the annotation names, or empty
     * @param known the data source that the method's framework uses, if there is one
     */
    public Source choose(String name, @Nullable DataSource known) {
        if (name.isEmpty()) {
            return known != null ? Source.of(known) : only();
        }
        if (!beans.containsBean(name) || !(beans.getBean(name) instanceof DataSource named)) {
            throw new GuardException("no DataSource bean is named '" + name + "'. Use one of " + names() + ".");
        }
        if (known != null && !Pool.under(known).equals(Pool.under(named))) {
            throw new GuardException("the repository does not read from '" + name + "'. Remove dataSource.");
        }
        Source read = Source.of(known != null ? known : named);
        // Naming the pool itself is the user's word that the wrappers over it change nothing.
        return read.pool().is(named) ? Source.of(named) : read;
    }

    public Set<String> names() {
        return byName.keySet();
    }

    /** Whether the beans lead to more than one pool. */
    public boolean areSeveral() {
        return byName.values().stream().map(Pool::under).distinct().count() > 1;
    }

    /** The name of a bean that leads to the same pool. */
    public String nameOf(Source source) {
        return byName.entrySet().stream()
                .filter(bean -> Pool.under(bean.getValue()).equals(source.pool()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("datasource");
    }

    private Source only() {
        if (byName.isEmpty()) {
            throw new GuardException("the application has no DataSource bean. Define one.");
        }
        List<Source> all = byName.values().stream().map(Source::of).toList();
        if (areSeveral()) {
            throw new GuardException("there are several data sources, " + names()
                    + ". Name the one that this method reads with dataSource.");
        }
        return all.stream().filter(Source::isDecorated).findFirst().orElse(all.get(0));
    }
}
