BEGIN;
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT UNIQUE, city TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, category TEXT, price NUMERIC(8, 2), stock INTEGER);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE,
    product_id INTEGER NOT NULL REFERENCES products,
    ordered_on DATE,
    status TEXT,
    total NUMERIC(8, 2)
);
INSERT INTO customers (name, email, city) VALUES
    ('Ines Varga', 'ines@example.com', 'Innsbruck'), ('Tomas Reyes', 'tomas@example.com', 'Siurana'),
    ('Mei Tanaka', 'mei@example.com', 'Innsbruck'), ('Olu Bankole', NULL, 'Sheffield'),
    ('Freya Lund', 'freya@example.com', 'Bergen'), ('Noor Haddad', 'noor@example.com', 'Sheffield');
INSERT INTO products (name, category, price, stock) VALUES
    ('Single 60 m', 'ropes', 149, 12), ('Half 50 m', 'ropes', 119.5, 3), ('Alpine helmet', 'safety', 74.9, 20),
    ('Sport harness', 'safety', 64, 0), ('Quickdraw', 'hardware', 14.5, 140), ('Loose chalk', 'extras', 6.9, 55),
    ('Guidebook', 'extras', 32, 7);
WITH RECURSIVE days (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM days WHERE n < 60)
INSERT INTO orders (customer_id, product_id, ordered_on, status, total)
SELECT n * 7 % 5 + 1, products.id, date('now', ((n - 61) * 3) || ' days'),
    CASE WHEN n > 55 THEN 'pending' WHEN n % 13 = 0 THEN 'cancelled' ELSE 'shipped' END, round(price * (n % 3 + 1), 2)
FROM days JOIN products ON products.id = (n * n + n / 4) % 7 + 1 ORDER BY n;
COMMIT;
