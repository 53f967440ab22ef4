package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.spring.internal.data.DerivedQuery;
import io.github.bloomguard.spring.internal.data.DerivedQuery.Compared;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Condition;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Equality;
import io.github.bloomguard.spring.internal.plan.QueryDescription.Unusable;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.mapping.ValuedModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns behind an entity's id or attribute. A row that equals a value in a column is in that column's table,
 * so joined inheritance and secondary tables need no care.
 */
record HibernatePaths(EntityPersister persister) implements DerivedQuery.Attributes {

    @Override
    public List<Condition> id(Class<?> argument) {
        return follow(persister.getIdentifierMapping(), List.of(), new Compared("id", 0, argument, false));
    }

    @Override
    public List<Condition> conditionsOf(Compared compared) {
        List<String> names = List.of(compared.path().split("\\.", -1));
        return follow(persister.findSubPart(names.get(0), null), names.subList(1, names.size()), compared);
    }

    private List<Condition> follow(@Nullable ModelPart part, List<String> rest, Compared compared) {
        if (persister instanceof UnionSubclassEntityPersister && persister.hasSubclasses()) {
            return List.of(
                    new Unusable(persister.getEntityName() + " is in a hierarchy that spreads a column over several"
                            + " tables. Use SINGLE_TABLE or JOINED inheritance, or remove the annotation."));
        }
        if (part instanceof EmbeddableValuedModelPart embedded) {
            return rest.isEmpty()
                    ? converted(embedded, compared)
                    : follow(embedded.findSubPart(rest.get(0), null), rest.subList(1, rest.size()), compared);
        }
        if (part instanceof EntityAssociationMapping association
                && association.getSideNature() == ForeignKeyDescriptor.Nature.KEY
                && rest.size() <= 1) {
            return rest.isEmpty()
                    ? converted(association.getForeignKeyDescriptor().getKeyPart(), compared)
                    : List.of(foreignKey(association, rest.get(0), compared));
        }
        if (part instanceof BasicValuedModelPart column && rest.isEmpty()) {
            return List.of(
                    equality(column, compared, new HibernateColumn(column).bindsAsGiven(compared.argument()), false));
        }
        return List.of(noColumn(compared));
    }

    private static Condition foreignKey(EntityAssociationMapping association, String attribute, Compared compared) {
        ForeignKeyDescriptor foreignKey = association.getForeignKeyDescriptor();
        ModelPart named = association.getAssociatedEntityMappingType().findSubPart(attribute, null);
        if (!(foreignKey.getKeyPart() instanceof BasicValuedModelPart key)
                || !(foreignKey.getTargetPart() instanceof BasicValuedModelPart target)
                || !(named instanceof BasicValuedModelPart column)
                || !(association.isReferenceToPrimaryKey()
                        ? column.isEntityIdentifierMapping()
                        : column.getSelectionExpression().equals(target.getSelectionExpression())
                                && column.getContainingTableExpression()
                                        .equals(target.getContainingTableExpression()))) {
            return noColumn(compared);
        }
        // The query may join and compare the other table's column, which may be blind to case or padding.
        return equality(
                key,
                new Compared(compared.path(), compared.parameter(), compared.argument(), true),
                new HibernateColumn(column).bindsAsGiven(compared.argument()) && !new HibernateColumn(key).isCustom(),
                true);
    }

    /** An embeddable, a composite id or an entity, given as one argument that Hibernate takes apart. */
    private static List<Condition> converted(ValuedModelPart part, Compared compared) {
        List<Condition> conditions = new ArrayList<>();
        part.forEachSelectable((index, column) -> conditions.add(equality(column, compared, false, false)));
        return conditions.isEmpty() ? List.of(noColumn(compared)) : conditions;
    }

    private static Condition equality(SelectableMapping column, Compared compared, boolean plain, boolean joined) {
        return column.isFormula()
                ? noColumn(compared)
                : new Equality(
                        column.getContainingTableExpression(),
                        column.getSelectionExpression(),
                        compared.parameter(),
                        plain,
                        new HibernateColumn(column).isCustom(),
                        compared.ignoresCase(),
                        joined);
    }

    private static Condition noColumn(Compared compared) {
        return new Unusable("'" + compared.path() + "' is a collection, a formula or in another entity's table."
                + " Look rows up by basic attributes, or by a foreign key as in findByAuthorId.");
    }
}
