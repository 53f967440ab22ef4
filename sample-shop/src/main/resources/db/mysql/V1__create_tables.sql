-- SKUs are cached by their spelling, so the database must tell all spellings apart. The servers' default collations do not.
-- Each server reads only its own of the two comments.
CREATE TABLE product (
    id    BIGINT AUTO_INCREMENT PRIMARY KEY,
    sku   VARCHAR(64)    NOT NULL,
    name  VARCHAR(200)   NOT NULL,
    price NUMERIC(10, 2) NOT NULL CHECK (price >= 0)
) CHARACTER SET utf8mb4 COLLATE /*!80017 utf8mb4_0900_bin */ /*M! utf8mb4_nopad_bin */;

-- Spring Data's IgnoreCase compares with upper(), and MariaDB cannot index an expression.
CREATE TABLE customer (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    email       VARCHAR(254) NOT NULL,
    upper_email VARCHAR(254) GENERATED ALWAYS AS (UPPER(email)),
    CONSTRAINT customer_email UNIQUE (upper_email)
) CHARACTER SET utf8mb4;
