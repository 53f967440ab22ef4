package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.spring.mapping.DerivedQuery.Comparison;
import io.github.bloomguard.spring.mapping.Finder.Condition;
import io.github.bloomguard.spring.mapping.Finder.Equality;
import io.github.bloomguard.spring.mapping.Finder.Unusable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.hibernate.property.access.spi.Getter;
import org.hibernate.type.descriptor.WrapperOptions;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Finds the columns behind an entity's id or attribute. A row that equals a value in a column is in that column's table,
 * so joined inheritance and secondary tables need no care.
 */
final class HibernatePaths implements DerivedQuery.Attributes {
    private static final Set<String> CUSTOM_LOADERS = Set.of("SQLSelect", "HQLSelect", "Loader");

    private final Class<?> entity;
    private final EntityPersister persister;
    private final WrapperOptions options;

    HibernatePaths(SessionFactoryImplementor sessions, Class<?> entity) {
        this.entity = entity;
        this.persister = sessions.getMappingMetamodel().getEntityDescriptor(entity);
        this.options = sessions.getWrapperOptions();
    }

    List<Condition> id(Class<?> argument) {
        if (Arrays.stream(entity.getAnnotations())
                .anyMatch(annotation ->
                        CUSTOM_LOADERS.contains(annotation.annotationType().getSimpleName()))) {
            return unusable(
                    entity.getSimpleName() + " is loaded by a query of its own. Guard a derived query instead.");
        }
        return follow(persister.getIdentifierMapping(), List.of(), new Comparison("id", 0, argument, false));
    }

    @Override
    public List<Condition> conditionsOf(Comparison comparison) {
        List<String> names = List.of(comparison.path().split("\\.", -1));
        return follow(persister.findSubPart(names.get(0), null), names.subList(1, names.size()), comparison);
    }

    private List<Condition> follow(@Nullable ModelPart part, List<String> rest, Comparison comparison) {
        if (persister instanceof UnionSubclassEntityPersister) {
            return unusable(HibernateQueries.spread(persister));
        }
        if (part instanceof EmbeddableValuedModelPart embedded) {
            return rest.isEmpty()
                    ? components(embedded, comparison)
                    : follow(embedded.findSubPart(rest.get(0), null), rest.subList(1, rest.size()), comparison);
        }
        if (part instanceof EntityAssociationMapping association && rest.size() == 1) {
            ModelPart named = association.getAssociatedEntityMappingType().findSubPart(rest.get(0), null);
            return List.of(foreignKey(association, named, comparison));
        }
        if (part instanceof BasicValuedModelPart column && rest.isEmpty()) {
            return List.of(equality(column, column, comparison));
        }
        return List.of(noColumn(comparison));
    }

    private Condition foreignKey(
            EntityAssociationMapping association, @Nullable ModelPart named, Comparison comparison) {
        ForeignKeyDescriptor foreignKey = association.getForeignKeyDescriptor();
        if (association.getSideNature() != ForeignKeyDescriptor.Nature.KEY
                || !(foreignKey.getKeyPart() instanceof BasicValuedModelPart key)
                || !(foreignKey.getTargetPart() instanceof BasicValuedModelPart target)
                || !(named instanceof BasicValuedModelPart compared)
                || !(association.isReferenceToPrimaryKey()
                        ? compared.isEntityIdentifierMapping()
                        : compared.getSelectionExpression().equals(target.getSelectionExpression())
                                && compared.getContainingTableExpression()
                                        .equals(target.getContainingTableExpression()))) {
            return noColumn(comparison);
        }
        // The query may join and compare the other table's column, which may be blind to case or padding.
        return equality(
                key,
                compared,
                new Comparison(
                        comparison.path(),
                        comparison.parameter(),
                        comparison.argument(),
                        comparison.ignoresCase() || !new HibernateColumn(compared, options).hasConverter()));
    }

    /** An embeddable, or a composite id, given as one argument. */
    private List<Condition> components(EmbeddableValuedModelPart part, Comparison whole) {
        EmbeddableMappingType mapped = part.getEmbeddableTypeDescriptor();
        EmbeddableMappingType given =
                part instanceof CompositeIdentifierMapping id ? id.getMappedIdEmbeddableTypeDescriptor() : mapped;
        if (whole.argument() != given.getJavaType().getJavaTypeClass()) {
            return List.of(mistyped(whole, given.getJavaType().getJavaTypeClass()));
        }
        List<Condition> conditions = new ArrayList<>();
        for (int index = 0; index < mapped.getNumberOfAttributeMappings(); index++) {
            AttributeMapping attribute = mapped.getAttributeMapping(index);
            AttributeMapping field = given.findAttributeMapping(attribute.getAttributeName());
            Comparison component = new Comparison(
                    whole.path() + "." + attribute.getAttributeName(),
                    whole.parameter(),
                    ClassUtils.resolvePrimitiveIfNecessary(field.getJavaType().getJavaTypeClass()),
                    whole.ignoresCase());
            Getter getter = field.getPropertyAccess().getGetter();
            for (Condition condition : component(attribute, field, component)) {
                conditions.add(
                        condition instanceof Equality equality
                                ? picked(equality, component.argument(), getter)
                                : condition);
            }
        }
        return conditions;
    }

    /** The field is the attribute itself, or its twin in an {@code @IdClass}. */
    private List<Condition> component(AttributeMapping attribute, AttributeMapping field, Comparison comparison) {
        if (attribute instanceof EntityAssociationMapping association && field instanceof BasicValuedModelPart) {
            return List.of(foreignKey(
                    association, association.getAssociatedEntityMappingType().getIdentifierMapping(), comparison));
        }
        if (attribute instanceof BasicValuedModelPart own
                && field instanceof BasicValuedModelPart twin
                && !own.equals(twin)) {
            HibernateColumn one = new HibernateColumn(own, options);
            HibernateColumn other = new HibernateColumn(twin, options);
            if (one.hasConverter() || other.hasConverter() || one.sqlType() != other.sqlType()) {
                return unusable("'" + comparison.path() + "' may be bound in one way by the @IdClass and in another by"
                        + " the entity. Use @EmbeddedId.");
            }
        }
        return follow(attribute, List.of(), comparison);
    }

    private static Equality picked(Equality equality, Class<?> type, Getter getter) {
        Binding inner = Objects.requireNonNullElse(equality.binding(), new Binding(type, value -> value));
        Function<Object, @Nullable Object> conversion = owner -> {
            Object component = getter.get(owner);
            return component == null ? null : inner.conversion().apply(component);
        };
        return new Equality(
                equality.table(),
                equality.column(),
                equality.parameter(),
                new Binding(inner.type(), conversion, inner.runsConverter()),
                equality.ignoresCase());
    }

    /** The two differ for a foreign key, which holds the values of the attribute that the query names. */
    private Condition equality(BasicValuedModelPart stored, BasicValuedModelPart compared, Comparison comparison) {
        String name = "'" + comparison.path() + "'";
        HibernateColumn column = new HibernateColumn(compared, options);
        if (stored.isFormula() || compared.isFormula()) {
            return noColumn(comparison);
        }
        if (column.isOpaque() || new HibernateColumn(stored, options).isOpaque()) {
            return new Unusable(HibernateColumn.opaque(name));
        }
        if (column.boundType() == null) {
            return new Unusable(name + " is of a type whose equality a guard cannot model."
                    + " Guard a number, text, enum, UUID, binary or date attribute.");
        }
        if (!column.takes(comparison.argument())) {
            return mistyped(comparison, column.javaType());
        }
        if (comparison.ignoresCase() && column.javaType() == String.class && column.isConverted()) {
            return new Unusable("under IgnoreCase, Hibernate may or may not convert the argument for " + name
                    + ". Remove IgnoreCase, and let a converter choose the case.");
        }
        return new Equality(
                stored.getContainingTableExpression(),
                stored.getSelectionExpression(),
                comparison.parameter(),
                column.binding(),
                comparison.ignoresCase());
    }

    private static Condition mistyped(Comparison comparison, Class<?> attribute) {
        return new Unusable(
                "Hibernate converts the " + comparison.argument().getSimpleName() + " argument before it compares '"
                        + comparison.path() + "'. Declare the parameter as " + attribute.getSimpleName() + ".");
    }

    private static Condition noColumn(Comparison comparison) {
        return new Unusable(
                "'" + comparison.path() + "' is an entity, a collection, a formula or in another entity's table."
                        + " Look rows up by basic attributes, or by a foreign key as in findByAuthorId.");
    }

    private static List<Condition> unusable(String reason) {
        return List.of(new Unusable(reason));
    }
}
