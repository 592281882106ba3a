package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// shadowConnector makes connections that see a database of an old version as the
// newest, without writing to it. SQLite looks for a name among a connection's temporary
// objects first. So each connection copies the tables that the migration changes, and
// all views, into temporary ones of the same names, and runs the migration on those.
// Games, which may be many, are never copied, and go without their newer indexes.
type shadowConnector struct {
	driver  driver.Driver
	address string // opens the file read-only
	scripts []string
}

var (
	sqlComment   = regexp.MustCompile(`(?m)^\s*--.*$`)
	creation     = regexp.MustCompile(`(?i)\bCREATE\s+(TABLE|VIEW|TRIGGER)\b`)
	indexOfGames = regexp.MustCompile(`(?i)\bCREATE\s+(UNIQUE\s+)?INDEX\s+\w+\s+ON\s+games\b[^;]*;`)
	// changedTable may match more than tables, which does no harm.
	changedTable = regexp.MustCompile(`(?i)\b(?:TABLE(?:\s+IF\s+EXISTS)?|UPDATE(?:\s+OR\s+\w+)?|INTO|DELETE\s+FROM|INDEX\s+\w+\s+ON)\s+"?(\w+)`)
	droppedIndex = regexp.MustCompile(`(?i)\bDROP\s+INDEX\s+(?:IF\s+EXISTS\s+)?(\w+)`)
)

func (c shadowConnector) Driver() driver.Driver { return c.driver }

func (c shadowConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.address)
	if err != nil {
		return nil, err
	}
	if err := c.migrateCopies(ctx, conn.(rawConn)); err != nil {
		conn.Close()
		return nil, fmt.Errorf("reading a database of an older version: %w", err)
	}
	return conn, nil
}

type rawConn interface {
	driver.ExecerContext
	driver.QueryerContext
}

func (c shadowConnector) migrateCopies(ctx context.Context, conn rawConn) error {
	if _, err := conn.ExecContext(ctx, "BEGIN", nil); err != nil {
		return err
	}
	objects, version, err := readObjects(ctx, conn)
	if err != nil {
		return err
	}
	migration := strings.Join(c.scripts[min(version, len(c.scripts)):], "")
	migration = indexOfGames.ReplaceAllString(sqlComment.ReplaceAllString(migration, ""), "")
	script := creation.ReplaceAllString(copyScript(objects, migration)+migration, "CREATE TEMP $1")
	_, err = conn.ExecContext(ctx, script+"; COMMIT; PRAGMA query_only = ON", nil)
	return err
}

// schemaObject is a table, an index or a view.
type schemaObject struct{ kind, name, table, sql string }

// readObjects returns the objects of the file, in the order of their making, and its version.
func readObjects(ctx context.Context, conn rawConn) (objects []schemaObject, version int, err error) {
	rows, err := conn.QueryContext(ctx, `SELECT type, name, tbl_name, sql, user_version FROM main.sqlite_schema, pragma_user_version
		WHERE sql IS NOT NULL AND type != 'trigger' ORDER BY sqlite_schema.rowid`, nil)
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	row := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return objects, version, nil
		} else if err != nil {
			return nil, 0, err
		}
		objects = append(objects, schemaObject{fmt.Sprint(row[0]), fmt.Sprint(row[1]), fmt.Sprint(row[2]), fmt.Sprint(row[3])})
		version = int(row[4].(int64))
	}
}

// copyScript makes the views again, and the tables that a migration changes with their rows and indexes.
func copyScript(objects []schemaObject, migration string) string {
	changed := map[string]bool{}
	for _, pattern := range []*regexp.Regexp{changedTable, droppedIndex} {
		for _, match := range pattern.FindAllStringSubmatch(migration, -1) {
			changed[match[1]] = true
		}
	}
	for _, object := range objects {
		if object.kind == "index" && changed[object.name] {
			changed[object.table] = true
		}
	}
	var script strings.Builder
	for _, object := range objects {
		if object.kind != "view" && !changed[object.table] || strings.HasPrefix(object.name, "sqlite_") {
			continue
		}
		fmt.Fprintf(&script, "%s\n;\n", object.sql)
		if object.kind == "table" {
			fmt.Fprintf(&script, "INSERT INTO temp.%[1]s SELECT * FROM main.%[1]s;\n", object.name)
		}
	}
	return script.String()
}
