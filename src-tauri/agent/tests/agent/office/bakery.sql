BEGIN;
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, email TEXT, phone TEXT, city TEXT, is_active INTEGER, joined_on TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, unit_price REAL, stock INTEGER, reorder_level INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients, order_date TEXT, status TEXT, total REAL);
CREATE TABLE order_items (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER);
CREATE TABLE invoices (number TEXT PRIMARY KEY, client_id INTEGER REFERENCES clients, due_date TEXT, amount REAL, paid INTEGER);
CREATE TABLE staff (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, email TEXT, role TEXT, department TEXT, salary INTEGER, hire_date TEXT);
INSERT INTO clients VALUES
    (1, 'Hotel Meridian', 'desk@meridian.example', '555-0101', 'Porto', 1, '2022-03-01'),
    (2, 'Rosa Quintela', 'rosa@example.com', NULL, 'Braga', 1, '2024-06-11'),
    (3, 'Corner Cafe', NULL, '555-0103', 'Porto', 0, '2025-01-20');
INSERT INTO products VALUES
    (1, 'Rye Loaf', 'Bread', 4.2, 30, 10), (2, 'Baguette', 'Bread', 1.8, 0, 20),
    (3, 'Lemon Tart', 'Cakes', 3.5, 8, 5), (4, 'Carrot Cake', 'Cakes', 18, 2, 3);
INSERT INTO orders VALUES
    (1, 1, '2025-02-03', 'delivered', 84), (2, 2, '2025-03-09', 'cancelled', 18), (3, 1, '2025-04-01', 'pending', 36),
    (4, 2, '2025-04-02', 'delivered', 7);
INSERT INTO order_items VALUES (1, 1, 20), (2, 4, 1), (3, 2, 20), (4, 3, 2);
INSERT INTO invoices VALUES ('INV-7', 1, '2025-03-03', 84, 1), ('INV-8', 2, '2025-05-02', 7, 0);
INSERT INTO staff VALUES
    (1, 'Ana', 'Brito', 'ana@bakery.example', 'manager', 'Kitchen', 41000, '2019-05-01'),
    (2, 'Joel', 'Faria', 'joel@bakery.example', 'baker', 'Kitchen', 29000, '2023-09-15'),
    (3, 'Lia', 'Moura', 'lia@bakery.example', 'manager', 'Delivery', 38000, '2021-02-01');
COMMIT;
