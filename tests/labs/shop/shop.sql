SET ROLE trade;
CREATE TABLE orders (customer integer PRIMARY KEY, total integer NOT NULL);
INSERT INTO orders SELECT n, 3 * n FROM generate_series(1, 1000) AS n;
