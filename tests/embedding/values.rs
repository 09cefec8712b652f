use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::{Value, json};
use weft::{Error, Pool};

use crate::{fails, one_worker};

#[derive(Serialize, Deserialize, PartialEq, Debug)]
enum Tree {
    Leaf,
    Integer(i128),
    Unsigned(u128),
    Float(f64),
    Text(String),
    Bytes(ByteBuf),
    Floats(Vec<Option<f64>>),
    Pair(Box<Tree>, i32),
    List(Vec<Tree>),
    ByNumber(BTreeMap<i64, Tree>),
    ByName(BTreeMap<String, Tree>),
    Record {
        #[serde(rename = "__proto__")]
        flag: bool,
        #[serde(rename = "a \"b\"\n", skip_serializing_if = "Option::is_none")]
        child: Option<Box<Tree>>,
    },
}

fn text(rng: &mut Rng) -> String {
    let last = ['9', '~', 'ÿ', 'ｚ', char::MAX][rng.usize(..5)];
    (0..[0, 1, 3, 20, 9000][rng.usize(..5)]).map(|_| rng.char('0'..=last)).collect()
}

fn tree(rng: &mut Rng, depth: u32) -> Tree {
    let count = 0..rng.usize(..5);
    match rng.u8(..if depth == 0 { 7 } else { 12 }) {
        0 => Tree::Leaf,
        1 => Tree::Integer(rng.i128(..) >> rng.u8(..128)),
        2 => Tree::Unsigned(rng.u128(..) >> rng.u8(..128)),
        3 => Tree::Float([rng.f64(), -0.0, f64::INFINITY, 1e300, 3.0][rng.usize(..5)]),
        4 => Tree::Text(text(rng)),
        5 => Tree::Bytes(ByteBuf::from(text(rng))),
        6 => Tree::Floats(count.map(|_| (rng.u8(..9) > 0).then(|| rng.f64())).collect()),
        7 => Tree::Pair(tree(rng, depth - 1).into(), rng.i32(..)),
        8 => Tree::List(count.map(|_| tree(rng, depth - 1)).collect()),
        9 => Tree::ByNumber(count.map(|_| (rng.i64(..) >> rng.u8(..64), tree(rng, depth - 1))).collect()),
        10 => Tree::ByName(count.map(|_| (text(rng), tree(rng, depth - 1))).collect()),
        _ => Tree::Record { flag: rng.bool(), child: rng.bool().then(|| tree(rng, depth - 1).into()) },
    }
}

#[test]
fn any_value_comes_back_as_it_went() {
    let pool = one_worker();
    for seed in 0..2000 {
        let sent = tree(&mut Rng::with_seed(seed), 4);
        let back: Tree = pool.call("echo", (&sent,)).wait().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        // As text, which tells -0 from 0.
        assert_eq!(format!("{back:?}"), format!("{sent:?}"), "seed {seed}");
    }
}

#[test]
fn javascript_sees_its_own_types() {
    let record = Tree::Record { flag: true, child: Some(Tree::Leaf.into()) };
    let arguments = (None::<u8>, (1u64 << 53) - 1, -(1i64 << 53), 'é', ByteBuf::from([7]), [(1, 2.5)], record);
    assert_eq!(
        one_worker().call::<String>("show", arguments).wait().unwrap(),
        "[ null, 9007199254740991, -9007199254740992n, 'é', Uint8Array(1) [ 7 ], [ [ 1, 2.5 ] ], \
         { Record: { ['__proto__']: true, 'a \"b\"\\n': 'Leaf' } } ]"
    );
}

#[test]
fn structs_arrive_once_the_table_of_shapes_is_full() {
    #[derive(Serialize)]
    struct Late {
        first: [u8; 2],
        second: Option<Box<Late>>,
    }
    let pool = one_worker();
    let fill =
        "for (let i = 0; i < 20000; i++) for (let n = 0; n < 6; n++) structuredClone({ ['k'.repeat(250) + i]: 1 })";
    pool.call::<()>("evaluate", (fill,)).wait().unwrap();
    let late = Late { first: [1, 2], second: Some(Late { first: [3, 4], second: None }.into()) };
    assert_eq!(pool.call::<Value>("echo", (&late,)).wait().unwrap(), json!(late));
}

fn read<T: DeserializeOwned>(pool: &Pool, expression: &str) -> weft::Result<T> {
    pool.call("evaluate", (format!("let a; return ({expression})"),)).wait()
}

#[test]
fn rust_reads_what_javascript_usually_returns() {
    fn check<T: DeserializeOwned + PartialEq + Debug>(pool: &Pool, expression: &str, expected: T) {
        assert_eq!(read::<T>(pool, expression).expect(expression), expected, "{expression}");
    }
    #[derive(Deserialize, PartialEq, Debug)]
    struct Some {
        wanted: u8,
        absent: Option<u8>,
    }
    let pool = &one_worker();
    check(pool, "new Map([[[1, 2], new Set('ab')]])", HashMap::from([((1, 2), ['a', 'b'])]));
    check(pool, "[new Date(5), 2n, 0 * -1, 2 ** 40]", [5u64, 2, 0, 1 << 40]);
    check(pool, "[2 ** 40, 0 * -1]", [1u64 << 40, 0]);
    check(pool, "new Int16Array([1, -2, 3]).subarray(1)", [-2, 3]);
    check(pool, "[a = new Uint16Array([258]), a.buffer, new DataView(a.buffer, 1)]", ([258], [2, 1], [1]));
    check(pool, "Buffer.from('hi')", ByteBuf::from("hi"));
    check(pool, "transfer(a = new Float32Array(5000).fill(0.5), [a.buffer])", vec![0.5; 5000]);
    check(pool, "[a = { x: [1, , 3] }, a]", json!([{ "x": [1, null, 3] }, { "x": [1, null, 3] }]));
    check(pool, "{ get wanted() { return 1 } }", Some { wanted: 1, absent: None });
    check(pool, "a = { r: /x/, self: 0, wanted: 2 }, a.self = [a], a", Some { wanted: 2, absent: None });
}

#[derive(Deserialize, Debug)]
#[serde(from = "String")]
struct Discarded;

impl From<String> for Discarded {
    fn from(_: String) -> Self {
        Self
    }
}

#[test]
fn what_does_not_fit_is_refused_with_its_place() {
    let pool = &one_worker();
    let text = fails!(read::<HashMap<String, Vec<u8>>>(pool, "{ sizes: [1, 'x'] }"), Error::Value(_));
    assert_eq!(text, r#"invalid type: string "x", expected u8, at .sizes[1]"#);
    for expression in ["1.5", "-1", "256", "NaN", "2n ** 200n", "undefined"] {
        fails!(read::<u8>(pool, expression), Error::Value(_));
    }
    fails!(read::<(u8, u8)>(pool, "[1, 2, 3]"), Error::Value(_));
    fails!(read::<String>(pool, r"'\ud800'"), Error::Value(_));
    assert!(fails!(read::<Value>(pool, "a = [], a.push(a), a"), Error::Value(_)).contains("cycle"));
    for repeats in ["Array(200).fill(['x'.repeat(1e7)])", "a = 'x'.repeat(1e7), Array.from(Array(200), () => [a])"] {
        assert!(fails!(read::<Vec<[Discarded; 1]>>(pool, repeats), Error::Value(_)).contains("1 GiB"));
    }
    fails!(pool.call::<()>("echo", (HashMap::from([((1, 2), 3)]),)).wait(), Error::Value(_));
}
