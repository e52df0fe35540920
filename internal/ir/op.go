package ir

// Op is the operation of an expression.
type Op uint8

// The operations. Those without a comment are Go's operator, built-in function or math function of that name.
const (
	Const Op = iota // the scalar in Bits
	Ref             // the variable Var

	Neg
	Complement
	Not
	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundToEven
	Convert // between numbers
	Bitcast // between numbers of one width, as math.Float32bits

	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	AndNot
	Shl
	Shr
	Min
	Max
	MathMin
	MathMax
	Copysign
	FMA

	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	AndThen // &&
	OrElse  // ||
	Select  // Args[1] if Args[0], else Args[2]; all three are evaluated

	Index     // Args[0][Args[1]], of an array or slice
	Field     // the field of Args[0] whose number is Bits
	Deref     // *Args[0]
	Address   // &Args[0]
	Reslice   // Args[0][Args[1]:Args[2]], with an optional Args[3] for the capacity
	Len       // of a slice
	Cap       // of a slice
	IsNil     // of a pointer or slice
	Composite // an aggregate of all its parts; with no Args, the zero value of any type but a scalar
	Library   // Functions[Bits] of Args, which a device may round differently
)

// operation describes an Op. The operands of one with a domain are scalars of a kind in it.
type operation struct {
	name   string
	arity  int // or -1 if it varies
	infix  bool
	domain func(Kind) bool
}

func isBool(k Kind) bool { return k == Bool }

var operations = [...]operation{
	Const: {name: "const"},
	Ref:   {name: "ref"},

	Neg:         {"-", 1, true, Kind.IsNumber},
	Complement:  {"^", 1, true, Kind.IsInteger},
	Not:         {"!", 1, true, isBool},
	Abs:         {"abs", 1, false, Kind.IsFloat},
	Sqrt:        {"sqrt", 1, false, Kind.IsFloat},
	Floor:       {"floor", 1, false, Kind.IsFloat},
	Ceil:        {"ceil", 1, false, Kind.IsFloat},
	Trunc:       {"trunc", 1, false, Kind.IsFloat},
	RoundToEven: {"roundToEven", 1, false, Kind.IsFloat},
	Convert:     {"convert", 1, false, Kind.IsNumber},
	Bitcast:     {"bitcast", 1, false, Kind.IsNumber},

	Add:      {"+", 2, true, Kind.IsNumber},
	Sub:      {"-", 2, true, Kind.IsNumber},
	Mul:      {"*", 2, true, Kind.IsNumber},
	Div:      {"/", 2, true, Kind.IsNumber},
	Rem:      {"%", 2, true, Kind.IsInteger},
	And:      {"&", 2, true, Kind.IsInteger},
	Or:       {"|", 2, true, Kind.IsInteger},
	Xor:      {"^", 2, true, Kind.IsInteger},
	AndNot:   {"&^", 2, true, Kind.IsInteger},
	Shl:      {"<<", 2, true, Kind.IsInteger},
	Shr:      {">>", 2, true, Kind.IsInteger},
	Min:      {"min", 2, false, Kind.IsNumber},
	Max:      {"max", 2, false, Kind.IsNumber},
	MathMin:  {"mathMin", 2, false, Kind.IsFloat},
	MathMax:  {"mathMax", 2, false, Kind.IsFloat},
	Copysign: {"copysign", 2, false, Kind.IsFloat},
	FMA:      {"fma", 3, false, Kind.IsFloat},

	Eq:      {"==", 2, true, Kind.IsScalar},
	Ne:      {"!=", 2, true, Kind.IsScalar},
	Lt:      {"<", 2, true, Kind.IsNumber},
	Le:      {"<=", 2, true, Kind.IsNumber},
	Gt:      {">", 2, true, Kind.IsNumber},
	Ge:      {">=", 2, true, Kind.IsNumber},
	AndThen: {"&&", 2, true, isBool},
	OrElse:  {"||", 2, true, isBool},
	Select:  {"select", 3, false, Kind.IsScalar},

	Index:     {name: "index", arity: 2},
	Field:     {name: "field", arity: 1},
	Deref:     {name: "*", arity: 1, infix: true},
	Address:   {name: "&", arity: 1, infix: true},
	Reslice:   {name: "reslice", arity: -1},
	Len:       {name: "len", arity: 1},
	Cap:       {name: "cap", arity: 1},
	IsNil:     {name: "isNil", arity: 1},
	Composite: {name: "composite", arity: -1},
	Library:   {name: "library", arity: -1},
}

// String returns Go's operator for op if there is one, and otherwise its name.
func (op Op) String() string { return operations[op].name }

// IsOperator reports whether Go writes op as a unary or binary operator.
func (op Op) IsOperator() bool { return operations[op].infix }

// IsArithmetic reports whether op computes a scalar from scalars.
func (op Op) IsArithmetic() bool { return operations[op].domain != nil }

// IsComparison reports whether op is one of ==, !=, <, <=, > and >=.
func (op Op) IsComparison() bool { return Eq <= op && op <= Ge }

// IsShift reports whether op is << or >>.
func (op Op) IsShift() bool { return op == Shl || op == Shr }
