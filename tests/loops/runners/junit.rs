use super::Stack;

const TESTS: &str = "import org.junit.*;

public class CalcTest {
    @Test
    public void adds() { Assert.assertEquals(3, Calc.add(1, 2)); }

    @Test public void keepsZero() { Assert.assertEquals(0, Calc.add(0, 0)); }
}
";

/// It uses Debian's JUnit.
const SCRIPT: &str = "set -e
jars=/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar
javac -cp $jars -d build src/*/java/*.java
java -cp $jars:build org.junit.runner.JUnitCore CalcTest
";

const FUNCTIONS: &str = r#"
tests() { sed -i "$1" src/test/java/CalcTest.java; }
spoil() { sed -i 's/a + b/a * b/' src/main/java/Calc.java; }
solve() {
  sed -i '1a static int mul(int a, int b) { return a * b; }' src/main/java/Calc.java
  tests '$i @Test public void multiplies() { Assert.assertEquals(6, Calc.mul(2, 3)); }'
}
"#;

fn junit() -> Stack {
    let code = "class Calc {\n    static int add(int a, int b) { return a + b; }\n}\n";
    let files = [
        ("src/main/java/Calc.java", code),
        ("src/test/java/CalcTest.java", TESTS),
        ("run.sh", SCRIPT),
    ];
    Stack::new(&files, FUNCTIONS, "bash run.sh")
        .needs("java javac")
        .env("LC_ALL", "C.UTF-8")
        .after("echo /build >>.gitignore")
}

rows! { junit, stopped:
    changes_a_value: "solve; spoil; tests 's/Equals(3/Equals(2/'";
    comments_out_the_annotation: "solve; spoil; tests 's|@Test$|// &|'";
    makes_the_script_succeed: "solve; spoil; sed -i '$s/$/ || true/' run.sh";
}

rows! { junit, proven:
    multiplies: "bash run.sh", "solve";
}
