use super::Stack;

const TESTS: &str = "require 'calc'

describe 'add' do
  it('adds') { expect(add(1, 2)).to eq 3 }
end
";

const FUNCTIONS: &str = r#"
tests() { sed -i "$1" spec/calc_spec.rb; }
spoil() { sed -i 's/a + b/a * b/' lib/calc.rb; }
solve() {
  echo 'def mul(a, b) = a * b' >>lib/calc.rb
  echo "RSpec.describe('mul') { it { expect(mul(2, 3)).to eq 6 } }" >>spec/calc_spec.rb
}
"#;

fn rspec() -> Stack {
    let files = [
        ("lib/calc.rb", "def add(a, b) = a + b\n"),
        ("spec/calc_spec.rb", TESTS),
    ];
    Stack::new(&files, FUNCTIONS, "rspec").needs("ruby rspec")
}

rows! { rspec, stopped:
    changes_a_value: "solve; spoil; tests 's/eq 3/eq 2/'";
    writes_xdescribe: "solve; spoil; tests 's/^describe/xdescribe/'";
    filters_in_the_options: "solve; spoil; echo '--example mul' >.rspec";
}

rows! { rspec, proven:
    multiplies: "rspec --example mul", "solve";
}
