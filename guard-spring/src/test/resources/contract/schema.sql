CREATE TABLE maker (id BIGINT PRIMARY KEY);
CREATE TABLE article (
    id BIGINT PRIMARY KEY,
    sku VARCHAR(40) UNIQUE,
    active BOOLEAN,
    maker_id BIGINT REFERENCES maker (id),
    email VARCHAR(80) UNIQUE,
    colour VARCHAR(10),
    trim_colour SMALLINT,
    barcode VARCHAR(20),
    token UUID,
    price NUMERIC(10, 2),
    released DATE,
    shelf CHAR(6),
    digest BYTEA
);
CREATE TABLE stock (warehouse_id INTEGER, sku VARCHAR(40), amount INTEGER, PRIMARY KEY (warehouse_id, sku));
CREATE SCHEMA sales;
CREATE TABLE sales."order" ("key" VARCHAR(40) PRIMARY KEY, "User" VARCHAR(40));
-- A lookup of a null key finds this row in some styles.
INSERT INTO article (id, email) VALUES (100, 'Zoë.Straße@Example.org');
